#include "framework/model/subject.hpp"

#include <algorithm>
#include <array>

#include "framework/base/names.hpp"

namespace perfgate {
namespace {

constexpr EnumNames<Scope::Kind, 7> k_scope_kinds{
    {subjects::k_workload, subjects::k_kernels, subjects::k_ranges, subjects::k_benchmark,
     subjects::k_figure, subjects::k_modules, subjects::k_slowest_rank}};
constexpr std::array k_event_kinds{subjects::k_kernel, subjects::k_idle,  subjects::k_gap,
                                   subjects::k_call,   subjects::k_copy,  subjects::k_range,
                                   subjects::k_pause,  subjects::k_driver};

}  // namespace

IfAbsent if_absent(const Subject& subject) {
  if (k_scope_kinds.find(subject.kind)) {
    return IfAbsent::unmeasured;
  }
  const auto is_its = [&](std::string_view kind) { return kind == subject.kind; };
  return std::ranges::any_of(k_event_kinds, is_its) ? IfAbsent::zero : IfAbsent::left_out;
}

Subject subject_of(const Scope& scope) {
  return {std::string(k_scope_kinds.of(scope.kind)), scope.pattern};
}

std::optional<Scope> scope_of(const Subject& subject) {
  const std::optional<Scope::Kind> kind = k_scope_kinds.find(subject.kind);
  return kind ? std::optional(Scope{*kind, subject.name}) : std::nullopt;
}

}  // namespace perfgate

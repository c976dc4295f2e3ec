#include "probes/stacks/stack_tree.hpp"

#include <atomic>
#include <filesystem>
#include <ranges>
#include <system_error>

#include "probes/spool/writer.hpp"
#include "probes/stacks/lifetimes.hpp"
#include "probes/stacks/modules.hpp"
#include "probes/stacks/native_frames.hpp"
#include "probes/stacks/python_code.hpp"

namespace perfgate::probe {
namespace {

using PlaceKind = wire::Place::Kind;

std::uint32_t next_id() {
  static constinit std::atomic<std::uint32_t> last{0};
  return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

wire::PlaceId write_place(wire::Place place, std::string_view name, std::string_view file = {}) {
  name = name.substr(0, wire::k_max_text);
  place.time = now();
  place.id = next_id();
  place.name_size = static_cast<std::uint32_t>(name.size());
  write(place, name, file);
  return place.id;
}

wire::PlaceId write_python_place(const SourceLine& source) {
  const std::string& file = source.file;
  if (file.empty() || file.find("/_perfgate_") != std::string::npos) {
    return 0;
  }
  std::error_code ignored;
  return write_place(
      {.kind = PlaceKind::python_frame, .line = source.line}, source.function,
      file.starts_with('<') ? file : std::filesystem::absolute(file, ignored).string());
}

}  // namespace

std::optional<wire::StackId> StackTree::stack_of(const PythonFrames& frames,
                                                 std::span<const OpenOperator> operators) {
  wire::StackId stack = 0;
  std::size_t depth = 0;
  const auto add = [&](const Sight& sight) {
    Taken& last = recent_[depth++ % recent_.size()];
    if (const Descent descent{stack, sight};
        descent != last.descent || last.inner == k_unreadable) {
      last = {descent, descend(descent)};
    }
    stack = last.inner;
  };
  const auto add_operators_of = [&](const CallSite& caller) {
    for (; !operators.empty() && operators[0].caller == caller; operators = operators.subspan(1)) {
      stack = operators[0].forward != 0 ? operators[0].forward : stack;
      add({.kind = PlaceKind::framework_operator, .object = operators[0].place});
    }
  };
  add_operators_of({});
  for (const auto& [site, code, module] : std::views::reverse(frames)) {
    if (module != 0) {
      add({PlaceKind::module, lifetimes.of(module), module});
    } else {
      add({PlaceKind::python_frame, lifetimes.of(code), code, site.position});
    }
    if (stack == k_unreadable) {
      return std::nullopt;
    }
    add_operators_of(site);
  }
  return stack;
}

wire::StackId StackTree::with_native_frame(wire::StackId outer, Address address) {
  return descend({outer, {.kind = PlaceKind::native_frame, .object = address}});
}

wire::PlaceId StackTree::operator_place(std::string_view name) {
  auto known = operators_.find(name);
  if (known == operators_.end()) {
    known =
        operators_.emplace(name, write_place({.kind = PlaceKind::framework_operator}, name)).first;
  }
  return known->second;
}

wire::StackId StackTree::descend(const Descent& descent) {
  std::uint32_t index = taken_[last_taken_].next;
  if (taken_[index].descent != descent) {
    index = index_of(descent);
    taken_[last_taken_].next = index;
  }
  last_taken_ = index;
  return taken_[index].inner;
}

std::uint32_t StackTree::index_of(const Descent& descent) {
  if (const auto known = indices_.find(descent); known != indices_.end()) {
    return known->second;
  }
  const auto known = places_.find(descent.sight);
  const wire::PlaceId place = known != places_.end() ? known->second : place_of(descent.sight);
  if (place == k_unreadable) {
    return 0;
  }
  places_.emplace(descent.sight, place);
  const wire::StackId stack = place == 0 ? descent.outer : next_id();
  if (place != 0) {
    write(wire::Stack{stack, descent.outer, place});
  }
  taken_.push_back({descent, stack});
  return indices_[descent] = static_cast<std::uint32_t>(taken_.size() - 1);
}

wire::PlaceId StackTree::place_of(const Sight& sight) {
  switch (sight.kind) {
    case PlaceKind::python_frame: {
      const auto source = source_line(*python_layout(), sight.object, sight.position);
      return source ? write_python_place(*source) : k_unreadable;
    }
    case PlaceKind::native_frame: {
      const std::optional<BinaryAddress> call = call_before(sight.object);
      return call ? write_place({.address = call->address, .kind = sight.kind}, {}, call->file) : 0;
    }
    case PlaceKind::module: {
      const wire::PlaceId place = write_place({.address = sight.object, .kind = sight.kind}, {});
      ask_for_module_names();
      return place;
    }
    case PlaceKind::framework_operator: break;
  }
  return static_cast<wire::PlaceId>(sight.object);
}

}  // namespace perfgate::probe

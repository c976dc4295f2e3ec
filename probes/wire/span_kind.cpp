#include "probes/wire/span_kind.hpp"

#include <array>

namespace perfgate::wire {
namespace {

struct Rule {
  std::string_view prefix;
  SpanKind kind;
};

// Prefixes of a name after "cuda" or "cu". The first that matches decides.
constexpr auto k_rules = std::to_array<Rule>({
    {"LaunchHostFunc", SpanKind::call},
    {"Launch", SpanKind::launch},
    {"GraphLaunch", SpanKind::graph_launch},
    {"Memcpy", SpanKind::copy},
    {"Memset", SpanKind::memset},
    {"CtxSynchronize", SpanKind::sync},
    {"DeviceSynchronize", SpanKind::sync},
    {"EventSynchronize", SpanKind::sync},
    {"ExecutionCtxSynchronize", SpanKind::sync},
    {"StreamSynchronize", SpanKind::sync},
    {"ThreadSynchronize", SpanKind::sync},
    {"Malloc", SpanKind::alloc},
    {"MemAlloc", SpanKind::alloc},
    {"MemCreate", SpanKind::alloc},
    {"HostAlloc", SpanKind::alloc},
    {"MemHostAlloc", SpanKind::alloc},
    {"ArrayCreate", SpanKind::alloc},
    {"Array3DCreate", SpanKind::alloc},
    {"MipmappedArrayCreate", SpanKind::alloc},
    {"Free", SpanKind::free},
    {"MemFree", SpanKind::free},
    {"MemRelease", SpanKind::free},
    {"ArrayDestroy", SpanKind::free},
    {"MipmappedArrayDestroy", SpanKind::free},
    {"ModuleLoad", SpanKind::load},
    {"LibraryLoad", SpanKind::load},
    {"ProfilerStart", SpanKind::profiler_start},
    {"ProfilerStop", SpanKind::profiler_stop},
});

}  // namespace

std::string_view plain_call_name(std::string_view name) {
  return name.starts_with("cu") ? name.substr(0, name.find('_')) : name;
}

SpanKind classify_call(std::string_view name) {
  if (!name.starts_with("cu")) {
    return SpanKind::call;
  }
  name.remove_prefix(name.starts_with("cuda") ? 4 : 2);
  for (const Rule& rule : k_rules) {
    if (name.starts_with(rule.prefix)) {
      return rule.kind;
    }
  }
  return SpanKind::call;
}

}  // namespace perfgate::wire

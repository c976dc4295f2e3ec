#include "probes/wire/call_kind.hpp"

#include <array>

namespace perfgate::wire {
namespace {

struct Rule {
  std::string_view prefix;
  CallKind kind;
};

// Prefixes of a name after "cuda" or "cu". The first that matches decides.
constexpr auto k_rules = std::to_array<Rule>({
    {"LaunchHostFunc", CallKind::other},
    {"Launch", CallKind::launch},
    {"GraphLaunch", CallKind::graph_launch},
    {"Memcpy", CallKind::copy},
    {"Memset", CallKind::memset},
    {"CtxSynchronize", CallKind::sync},
    {"DeviceSynchronize", CallKind::sync},
    {"EventSynchronize", CallKind::sync},
    {"ExecutionCtxSynchronize", CallKind::sync},
    {"StreamSynchronize", CallKind::sync},
    {"ThreadSynchronize", CallKind::sync},
    {"Malloc", CallKind::alloc},
    {"MemAlloc", CallKind::alloc},
    {"MemCreate", CallKind::alloc},
    {"HostAlloc", CallKind::alloc},
    {"MemHostAlloc", CallKind::alloc},
    {"ArrayCreate", CallKind::alloc},
    {"Array3DCreate", CallKind::alloc},
    {"MipmappedArrayCreate", CallKind::alloc},
    {"Free", CallKind::free},
    {"MemFree", CallKind::free},
    {"MemRelease", CallKind::free},
    {"ArrayDestroy", CallKind::free},
    {"MipmappedArrayDestroy", CallKind::free},
    {"ModuleLoad", CallKind::load},
    {"LibraryLoad", CallKind::load},
    {"ProfilerStart", CallKind::profiler_start},
    {"ProfilerStop", CallKind::profiler_stop},
});

}  // namespace

std::string_view plain_call_name(std::string_view name) {
  return name.starts_with("cu") ? name.substr(0, name.find('_')) : name;
}

CallKind classify_call(std::string_view name) {
  if (!name.starts_with("cu")) {
    return CallKind::other;
  }
  name.remove_prefix(name.starts_with("cuda") ? 4 : 2);
  for (const Rule& rule : k_rules) {
    if (name.starts_with(rule.prefix)) {
      return rule.kind;
    }
  }
  return CallKind::other;
}

}  // namespace perfgate::wire

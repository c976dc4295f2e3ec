// Times Python's garbage collector. The callback is native because one in Python would run the
// program's signal handlers, and the collector swallows what those raise.

#include <dlfcn.h>

#include <array>
#include <atomic>
#include <charconv>
#include <cstdint>
#include <string_view>

#include "probes/spool/own_events.hpp"

namespace perfgate::probe {
namespace {

/// Shorter collections are many, and stall nothing.
constexpr wire::Time k_shortest_collection = 200'000;
constexpr long k_oldest_generation = 2;

/// The functions of CPython's stable ABI that this needs. Each `void*` is an object.
struct StablePython {
  int (*is_initialized)() = nullptr;
  int (*parse_tuple)(void*, const char*, ...) = nullptr;
  void* (*build_value)(const char*, ...) = nullptr;
  void* (*dict_item)(void*, const char*) = nullptr;
  long (*as_long)(void*) = nullptr;
  void* (*import_module)(const char*) = nullptr;
  void* (*attribute)(void*, const char*) = nullptr;
  void* (*new_function)(const void*, void*, void*) = nullptr;
  int (*append)(void*, void*) = nullptr;

  bool bind() {
    const auto find = []<typename Function>(Function& function, const char* name) {
      function = reinterpret_cast<Function>(::dlsym(RTLD_DEFAULT, name));
      return function != nullptr;
    };
    return find(is_initialized, "Py_IsInitialized") && find(parse_tuple, "PyArg_ParseTuple") &&
           find(build_value, "Py_BuildValue") && find(dict_item, "PyDict_GetItemString") &&
           find(as_long, "PyLong_AsLong") && find(import_module, "PyImport_ImportModule") &&
           find(attribute, "PyObject_GetAttrString") && find(new_function, "PyCFunction_NewEx") &&
           find(append, "PyList_Append");
  }

  long number_in(void* dict, const char* key) const {
    void* const item = dict_item(dict, key);
    return item != nullptr ? as_long(item) : 0;
  }
};

constinit StablePython stable_python;
thread_local constinit wire::Time collection_start = 0;
/// Both count since the last full collection.
constinit std::atomic<long> middle_collections{0};
constinit std::atomic<long> objects_collected{0};

void mark_objects_collected(wire::Time time) {
  std::array<char, 48> text{};
  char* const digits = text.data() + wire::k_collected.copy(text.data(), wire::k_collected.size());
  const char* const end =
      std::to_chars(digits, text.data() + text.size(), objects_collected.exchange(0)).ptr;
  write_own(wire::Range::Edge::mark, time, std::string_view(text.data(), end));
}

void record_collection(wire::Time start, long generation) {
  using Edge = wire::Range::Edge;
  const wire::Time end = now();
  middle_collections += generation == 1 ? 1 : 0;
  if (generation == k_oldest_generation) {
    // Python starts a full collection by itself only after some of the middle generation.
    const bool was_asked = middle_collections.exchange(0) == 0;
    write_own(Edge::push, start, was_asked ? wire::k_asked_collection : wire::k_full_collection);
    mark_objects_collected(start);
    write_own(Edge::pop, end);
  } else if (end - start >= k_shortest_collection) {
    write_own(Edge::push, start, wire::k_young_collection);
    write_own(Edge::pop, end);
  }
}

void* on_collection(void* /*self*/, void* arguments) noexcept {
  const char* phase = nullptr;
  void* details = nullptr;
  if (stable_python.parse_tuple(arguments, "sO", &phase, &details) == 0) {
    return nullptr;
  }
  if (std::string_view(phase) == "start") {
    collection_start = now();
  } else if (collection_start != 0 && stable_python.is_initialized() != 0) {
    objects_collected += stable_python.number_in(details, "collected");
    record_collection(collection_start, stable_python.number_in(details, "generation"));
  }
  return stable_python.build_value("");
}

/// A PyMethodDef with METH_VARARGS.
struct CallbackDefinition {
  const char* name = "perfgate";
  void* (*function)(void*, void*) = on_collection;
  int flags = 1;
  const char* documentation = nullptr;
};

}  // namespace

/// Our Python hook calls this once, with the GIL held.
extern "C" void perfgate_hook_watch_collector() noexcept {
  static constexpr CallbackDefinition definition;
  const StablePython& python = stable_python;
  if (!recording() || !stable_python.bind()) {
    return;
  }
  void* const module = python.import_module("gc");
  void* const callbacks = module != nullptr ? python.attribute(module, "callbacks") : nullptr;
  void* const callback =
      callbacks != nullptr ? python.new_function(&definition, nullptr, nullptr) : nullptr;
  if (callback != nullptr && python.append(callbacks, callback) == 0) {
    write_own(wire::Range::Edge::mark, now(), wire::k_collector_watched);
  }
}

}  // namespace perfgate::probe

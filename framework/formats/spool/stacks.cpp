#include "framework/formats/spool/stacks.hpp"

#include <fmt/format.h>

#include <ranges>

#include "framework/base/text.hpp"

namespace perfgate {
namespace {

/// A graph is cloned for each level that it is nested in, and once more to be run.
constexpr int k_most_clonings = 64;

/// nvcc turns `kernel<<<...>>>()` into a call of a function with the kernel's name, which calls a
/// stub with this in its name, as does any wrapper between the two.
constexpr std::string_view k_launch_stub = "__device_stub_";

/// Whether `function`, as in "void ns::add<float>(float*)", is the kernel whose mangled name ends
/// that of `stub`.
bool is_kernel_of(std::string_view stub, std::string_view function) {
  const std::string named = replace_all(function, "(anonymous namespace)", "");
  function = std::string_view(named).substr(0, named.find_first_of("(<"));
  function = function.substr(function.find_last_of(": ") + 1);
  return !function.empty() &&
         stub.find(fmt::format("{}{}", function.size(), function)) != std::string_view::npos;
}

}  // namespace

void StackReader::define(const SpoolRecord& record) {
  switch (record.head.type) {
    case wire::Type::place: {
      const auto place = record.body<wire::Place>();
      const std::string_view text = record.text<wire::Place>();
      const std::string_view name = text.substr(0, place.name_size);
      const std::string file(text.substr(name.size()));
      places_[place.id] = {place, valid_utf8(name), file};
      if (place.kind == wire::Place::Kind::native_frame) {
        native_calls_[file].insert(place.address);
      }
      break;
    }
    case wire::Type::stack: {
      const auto stack = record.body<wire::Stack>();
      if (stack.outer >= stack.id) {
        throw Error("", "a stack lies within itself");
      }
      stacks_[stack.id] = stack;
      break;
    }
    case wire::Type::module_name: {
      const auto event = record.body<wire::ModuleName>();
      modules_.insert({{event.address, event.time},
                       {event.is_freed != 0, valid_utf8(record.text<wire::ModuleName>())}});
      break;
    }
    case wire::Type::graph_node: {
      const auto node = record.body<wire::GraphNode>();
      graph_nodes_[node.id] = node;
      break;
    }
    default: break;
  }
}

ContextId StackReader::context_of(wire::StackId stack) {
  std::vector<const wire::Stack*> unresolved;
  auto known = contexts_.find(stack);
  for (; known == contexts_.end() && stacks_.contains(stack); known = contexts_.find(stack)) {
    stack = unresolved.emplace_back(&stacks_[stack])->outer;
  }
  ContextId context = known == contexts_.end() ? 0 : known->second;
  for (const wire::Stack* inner : std::views::reverse(unresolved)) {
    if (const auto place = places_.find(inner->place); place != places_.end()) {
      context = enter(context, place->second);
    }
    contexts_[inner->id] = context;
  }
  return context;
}

void StackReader::add_node_origins(std::span<const Kernel> kernels) {
  if (graph_nodes_.empty()) {
    return;
  }
  std::set<std::uint64_t> seen;
  for (const Kernel& kernel : kernels) {
    const std::uint64_t id = std::uint64_t{kernel.graph} << 32U | kernel.graph_node;
    if (kernel.graph == 0 || !seen.insert(id).second) {
      continue;
    }
    if (const ContextId context = context_of(stack_of_node(id)); context != 0) {
      trace_->node_origins.push_back({kernel.process, kernel.graph, kernel.graph_node, context});
    }
  }
}

ContextId StackReader::enter(ContextId outer, const NamedPlace& place) {
  const auto enter_named = [&](Context::Kind kind, std::string_view name) {
    return name.empty() ? outer
                        : trace_->contexts.intern({outer, kind, trace_->names.intern(name)});
  };
  switch (place.kind) {
    case wire::Place::Kind::python_frame:
      return enter_frame(outer, {place.name, place.file, place.line});
    case wire::Place::Kind::native_frame: return enter_native(outer, place);
    case wire::Place::Kind::module: return enter_named(Context::Kind::module, module_path(place));
    case wire::Place::Kind::framework_operator:
      return enter_named(Context::Kind::framework_operator, place.name);
  }
  throw Error("", "a place is of an unknown kind");
}

ContextId StackReader::enter_native(ContextId outer, const NamedPlace& place) {
  const auto [binary, is_new] = symbols_.try_emplace(place.file);
  if (is_new) {
    binary->second = look_up_symbols(place.file, native_calls_[place.file]);
  }
  std::vector<SourceFrame>& frames = binary->second[place.address];
  frames.resize(std::max<std::size_t>(frames.size(), 1));
  for (const auto& [function, file, line] : frames) {
    // What nvcc wrote is left out, so that the program's last frame is the line of the launch.
    if (function.find(k_launch_stub) == std::string::npos) {
      outer = enter_frame(outer, {function, file.empty() ? place.file : file, line});
    } else if (const Context& caller = trace_->contexts[outer];
               is_kernel_of(function, trace_->names[caller.name])) {
      outer = caller.parent;
    }
  }
  return outer;
}

ContextId StackReader::enter_frame(ContextId outer, const SourceFrame& frame) {
  const std::string file = valid_utf8(Path(frame.file).lexically_normal().string());
  return trace_->contexts.intern({outer, Context::Kind::frame, trace_->names.intern(frame.function),
                                  trace_->names.intern(file), frame.line});
}

/// The last path that the module had which was at that address then.
std::string StackReader::module_path(const NamedPlace& place) const {
  const auto is_its_name = [&](auto event) {
    return event->first.first == place.address && !event->second.is_freed;
  };
  auto after = modules_.upper_bound({place.address, place.time});
  while (after != modules_.end() && is_its_name(after)) {
    ++after;
  }
  return after != modules_.begin() && is_its_name(std::prev(after)) ? std::prev(after)->second.path
                                                                    : "";
}

wire::StackId StackReader::stack_of_node(std::uint64_t id) const {
  auto node = graph_nodes_.find(id);
  for (int left = k_most_clonings; left > 0 && node != graph_nodes_.end(); --left) {
    if (node->second.original == 0) {
      return node->second.stack;
    }
    node = graph_nodes_.find(node->second.original);
  }
  return 0;
}

}  // namespace perfgate

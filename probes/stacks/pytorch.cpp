// PyTorch's RecordFunction callbacks, reached by their symbols so that one build serves every
// version. Unlike its NVTX ranges they format no text, and leave its profiler to the program.

#include "probes/stacks/pytorch.hpp"

#include <dlfcn.h>

#include <array>
#include <atomic>
#include <memory>
#include <string_view>

#include "probes/spool/writer.hpp"
#include "probes/stacks/autograd.hpp"
#include "probes/stacks/own_thread.hpp"

namespace perfgate::probe {
namespace {

/// The first of `at::RecordScope`.
enum class Scope : std::size_t { function, backward_function };

/// `at::RecordFunctionCallback`, with room to grow.
struct RecordCallback {
  /// Any class that is returned as `std::unique_ptr<at::ObserverContext>` is. Ours are null.
  using Context = std::unique_ptr<char>;

  Context (*start)(const void* record) = nullptr;
  void (*end)(const void* record, void* context) = nullptr;
  double sampling_probability = 1;
  /// One for each scope, and then whether it needs inputs, outputs and ids.
  std::array<bool, 64> flags{};
};

struct TorchApi {
  std::uint64_t (*add_callback)(RecordCallback) = nullptr;
  const char* (*name_of)(const void* record) = nullptr;
  std::uint64_t (*own_thread_id)() = nullptr;
  std::uint64_t (*next_node)() = nullptr;
};

/// Around each backward function, its hooks and the summing of its results.
constexpr std::string_view k_evaluation = "autograd::engine::evaluate_function: ";
/// The number of a node that adds to a parameter's gradient.
constexpr std::uint64_t k_accumulation = ~std::uint64_t{0};
/// From a callback's frame to that of the code which it reports on.
constexpr Address k_furthest_record = Address{64} * 1024;

constinit TorchApi torch;
/// Never destroyed: operators may run while the process exits.
ForwardStacks* forward_stacks = nullptr;
constinit RecordLayout record_layout;

/// Only a record on the stack is sure to end on this thread, and in order.
bool is_on_stack(const void* record) {
  return address_of(record) - address_of(__builtin_frame_address(0)) < k_furthest_record;
}

/// Returns whether the thread is now in it, or in one that called it with no Python between.
bool open_operator(OwnThread& thread, const void* record) {
  const CallSite caller = thread.call_site();
  ThreadActivity& activity = thread.activity;
  if (activity.depth > 0 && activity.open().back().caller == caller) {
    return true;
  }
  if (activity.depth == activity.operators.size() || !is_on_stack(record)) {
    return false;
  }
  std::string_view name = torch.name_of(record);
  name.remove_prefix(name.starts_with(k_evaluation) ? k_evaluation.size() : 0);
  activity.operators[activity.depth] = {caller, thread.tree.operator_place(name)};
  thread.notes[activity.depth] = {record, torch.next_node()};
  std::atomic_signal_fence(std::memory_order_release);
  ++activity.depth;
  return true;
}

void open_backward_function(OwnThread& thread, const void* record) {
  const std::optional<AutogradNode> node =
      open_operator(thread, record) ? record_layout.node_of(record) : std::nullopt;
  if (!node) {
    return;
  }
  // An accumulation has no forward operator, but runs right after the function that feeds it.
  if (node->sequence != k_accumulation) {
    thread.last_forward = forward_stacks->of(*node);
  }
  const std::size_t top = thread.activity.depth - 1;
  thread.activity.operators[top].forward = thread.last_forward;
  thread.notes[top].stack = 0;
}

void close_operator(OwnThread& thread, const void* record) {
  std::size_t& depth = thread.activity.depth;
  if (depth == 0 || thread.notes[depth - 1].record != record) {
    return;
  }
  const std::uint64_t first = thread.notes[depth - 1].first_node;
  const std::uint64_t end = torch.next_node();
  if (first < end) {
    record_layout.learn(record, first);
    const wire::StackId stack = thread.python_stack();
    for (AutogradNode node{torch.own_thread_id(), first}; node.sequence < end; ++node.sequence) {
      forward_stacks->add(node, stack);
    }
  }
  --depth;
}

template <auto handle>
void on_record(const void* record) noexcept {
  try {
    handle(own_thread(), record);
  } catch (const std::exception& error) {
    write(wire::NoStacks{}, error.what());
  }
}

template <auto open>
void watch_scope(Scope scope) {
  RecordCallback callback{
      .start =
          [](const void* record) {
            on_record<open>(record);
            return RecordCallback::Context();
          },
      .end = [](const void* record, void*) { on_record<close_operator>(record); }};
  callback.flags.at(static_cast<std::size_t>(scope)) = true;
  torch.add_callback(callback);
}

}  // namespace

void watch_pytorch_operators() {
  void* library = ::dlopen("libtorch_cpu.so", RTLD_LAZY | RTLD_NOLOAD);
  const auto find = [&]<typename Function>(const char* symbol, Function& function) {
    function = reinterpret_cast<Function>(::dlsym(library, symbol));
    return function != nullptr;
  };
  if (library != nullptr &&
      find("_ZN2at17addGlobalCallbackENS_22RecordFunctionCallbackE", torch.add_callback) &&
      find("_ZNK2at14RecordFunction4nameEv", torch.name_of) &&
      find("_ZN2at14RecordFunction15currentThreadIdEv", torch.own_thread_id) &&
      find("_ZN2at15sequence_number4peekEv", torch.next_node)) {
    forward_stacks = new ForwardStacks;
    watch_scope<open_operator>(Scope::function);
    watch_scope<open_backward_function>(Scope::backward_function);
  }
}

}  // namespace perfgate::probe

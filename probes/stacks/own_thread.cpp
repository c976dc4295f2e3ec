#include "probes/stacks/own_thread.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <cstdlib>
#include <utility>

#include "probes/spool/writer.hpp"
#include "probes/stacks/sampler.hpp"

namespace perfgate::probe {
namespace {

const bool k_stacks_wanted = std::getenv(wire::k_stacks_variable) != nullptr;

bool is_native_program = false;

thread_local constinit OwnThread* this_thread = nullptr;

/// A key's destructor, unlike a thread_local's, does not run for the thread that calls `exit`,
/// whose exit handlers may still call CUDA.
const pthread_key_t k_own_thread_exit = [] {
  pthread_key_t key{};
  if (k_stacks_wanted) {
    ::pthread_key_create(&key, [](void*) { delete std::exchange(this_thread, nullptr); });
    // The child has a spool of its own, in which the parent's ids mean nothing.
    ::pthread_atfork(nullptr, nullptr, [] {
      this_thread = nullptr;
      forget_sampler();
    });
  }
  return key;
}();

}  // namespace

OwnThread::~OwnThread() {
  if (is_sampled_) {
    stop_sampling(activity);
  }
}

CallSite OwnThread::call_site() {
  activity.python_state = own_python_state();
  return own_call_site(activity.python_state);
}

wire::StackId OwnThread::python_stack() {
  const CallSite site = call_site();
  wire::StackId unkept = 0;
  const bool is_in_operator = activity.depth > 0 && activity.open().back().caller == site;
  wire::StackId& stack = is_in_operator ? notes[activity.depth - 1].stack : unkept;
  if (stack == 0) {
    read_own_frames(activity.python_state, frames_);
    stack = tree.stack_of(frames_, activity.open()).value_or(0);
  }
  return stack;
}

void OwnThread::be_sampled() {
  if (!std::exchange(is_sampled_, true)) {
    call_site();
    start_sampling(activity);
  }
}

OwnThread& own_thread() {
  if (this_thread == nullptr) {
    this_thread = new OwnThread;
    ::pthread_setspecific(k_own_thread_exit, this_thread);
  }
  return *this_thread;
}

bool wants_stacks() noexcept {
  return k_stacks_wanted;
}

void prepare_launching_stacks() noexcept {
  // The native frames of an interpreter say nothing of the program.
  is_native_program = ::dlsym(RTLD_DEFAULT, "Py_IsInitialized") == nullptr;
}

wire::StackId launching_stack() noexcept {
  try {
    if (python_layout() == nullptr) {
      return is_native_program ? own_thread().native_stack() : 0;
    }
    OwnThread& thread = own_thread();
    thread.be_sampled();
    return thread.python_stack();
  } catch (const std::exception& error) {
    write(wire::NoStacks{}, error.what());
    return 0;
  }
}

void sample_own_thread() noexcept {
  try {
    if (python_layout() != nullptr) {
      own_thread().be_sampled();
    }
  } catch (const std::exception& error) {
    write(wire::NoStacks{}, error.what());
  }
}

}  // namespace perfgate::probe

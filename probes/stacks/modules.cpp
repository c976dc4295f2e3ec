#include "probes/stacks/modules.hpp"

#include <semaphore.h>

#include <atomic>

namespace perfgate::probe {
namespace {

std::atomic<Address> call_code{0};
/// Unlike a condition variable, it is sound in the child of a fork.
sem_t unnamed;

}  // namespace

void set_module_call(Address code) {
  ::sem_init(&unnamed, 0, 0);
  call_code = code;
}

Address module_call() {
  return call_code.load(std::memory_order_acquire);
}

void ask_for_module_names() {
  ::sem_post(&unnamed);
}

void await_unnamed_module() {
  ::sem_wait(&unnamed);
  while (::sem_trywait(&unnamed) == 0) {
  }
}

}  // namespace perfgate::probe

// Blocks in several ways, and exits with 0 if each call behaved as the C library's own would.

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <thread>

namespace {

using namespace std::chrono_literals;

void expect(bool holds, const char* what) {
  if (!holds) {
    std::fprintf(stderr, "blocking_workload: %s\n", what);
    std::exit(1);
  }
}

void wait_on_a_condition() {
  std::mutex mutex;
  std::condition_variable changed;
  bool ready = false;
  std::unique_lock lock(mutex);
  expect(!changed.wait_for(lock, 2ms, [&] { return ready; }), "a wait did not time out");
  const std::jthread other([&] {
    const std::scoped_lock held(mutex);
    ready = true;
    changed.notify_one();
  });
  changed.wait(lock, [&] { return ready; });
  lock.unlock();
}

/// A join whose thread has already ended does not block, and on a busy machine any one may not.
void join_running_threads() {
  for (int i = 0; i < 20; ++i) {
    std::thread([] { std::this_thread::sleep_for(2ms); }).join();
  }
}

void cancel_a_blocked_thread() {
  pthread_t thread{};
  const auto block = [](void*) -> void* {
    ::poll(nullptr, 0, -1);
    return nullptr;
  };
  ::pthread_create(&thread, nullptr, block, nullptr);
  ::poll(nullptr, 0, 2);
  ::pthread_cancel(thread);
  void* result = nullptr;
  expect(::pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED, "no cancellation");
}

}  // namespace

int main() {
  sem_t semaphore;
  ::sem_init(&semaphore, 0, 0);
  timespec deadline{};
  ::clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_nsec = std::min(deadline.tv_nsec + 2'000'000, 999'999'999L);
  expect(::sem_timedwait(&semaphore, &deadline) == -1 && errno == ETIMEDOUT, "errno was lost");

  ::umask(0);
  struct stat status{};
  expect(::fstat(::open("made", O_CREAT | O_WRONLY, 0641), &status) == 0 &&
             (status.st_mode & 0777U) == 0641,
         "open lost its mode");

  const pid_t child = ::fork();
  if (child == 0) {
    ::usleep(2000);
    ::_exit(9);
  }
  int ending = 0;
  expect(::waitpid(child, &ending, 0) == child && WEXITSTATUS(ending) == 9, "a status was lost");

  wait_on_a_condition();
  join_running_threads();
  cancel_a_blocked_thread();
}

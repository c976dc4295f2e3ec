#include "probes/stacks/safe_read.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <utility>

namespace perfgate::probe {

bool read_safely(Address from, void* to, std::size_t size) noexcept {
  const int saved_errno = errno;
  const iovec source{std::bit_cast<void*>(from), size};
  const iovec target{to, size};
  const ssize_t copied = ::process_vm_readv(::getpid(), &target, 1, &source, 1, 0);
  errno = saved_errno;
  return std::cmp_equal(copied, size);
}

void PageSnapshot::clear() {
  starts_.fill(0);
  copied_ = 0;
  failed_ = false;
}

Address PageSnapshot::word(Address from) {
  const Address start = from - from % k_size;
  failed_ = failed_ || start == 0 || from % sizeof(Address) != 0;
  if (failed_) {
    return 0;
  }
  std::size_t page = std::ranges::find(starts_, start) - starts_.begin();
  if (page == k_pages) {
    page = copied_++ % k_pages;
    starts_[page] = start;
    failed_ = !read_safely(start, pages_[page].data(), k_size);
  }
  return failed_ ? 0 : pages_[page][from % k_size / sizeof(Address)];
}

}  // namespace perfgate::probe

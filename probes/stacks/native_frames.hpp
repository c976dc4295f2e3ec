#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>

#include "probes/stacks/stack_tree.hpp"

namespace perfgate::probe {

/// An address as a program or library has it on disk.
struct BinaryAddress {
  std::string file;
  Address address = 0;
};

/// The call that will return to `address`. Nothing for one in the probe, CUPTI or the driver.
std::optional<BinaryAddress> call_before(Address address);

/// The native stacks of one thread.
///
/// Unwinding takes a microsecond or so for each frame, so it is done once for each stack. A return
/// address decides the size of its frame, and so where the next one is. A stack is thus known again
/// by reading the places that held them before.
class NativeStacks {
 public:
  [[gnu::noinline]] wire::StackId current(StackTree& tree);

 private:
  /// The innermost frames of some stacks.
  struct Frames {
    /// Where the next return address is; zero if there is none, and then `stack` is theirs.
    Address next = 0;
    wire::StackId stack = 0;
  };
  /// Such frames and the next return address, or null and the address at which they start.
  using Extension = std::pair<const Frames*, Address>;

  struct Hash {
    std::size_t operator()(const Extension& key) const noexcept {
      return address_of(key.first) * 31 + key.second;
    }
  };

  wire::StackId unwind(StackTree& tree, Address start);

  std::unordered_map<Extension, Frames, Hash> known_;
};

}  // namespace perfgate::probe

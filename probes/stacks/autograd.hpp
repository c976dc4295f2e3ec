#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>

#include "probes/wire/stack_records.hpp"

namespace perfgate::probe {

/// A node of autograd's graph. Each thread numbers those that its forward operators make.
struct AutogradNode {
  /// As PyTorch numbers threads, from 1.
  std::uint64_t thread = 0;
  std::uint64_t sequence = 0;
};

/// The stacks of the operators that made the latest nodes. For any threads at once.
class ForwardStacks {
 public:
  /// The first stack that a node is given stays.
  void add(const AutogradNode& node, wire::StackId stack);

  /// Zero if it was never added, or too long ago.
  wire::StackId of(const AutogradNode& node) const;

 private:
  /// Each has a node's tag in its upper half, and its stack in the lower.
  std::array<std::atomic<std::uint64_t>, std::size_t{1} << 19U> entries_{};
};

/// Reads the node from the `at::RecordFunction` of a backward function. PyTorch exports no function
/// for that, and the fields move between versions and C++ ABIs. But a forward operator has the
/// number of its first node in the same field, which shows where it is.
class RecordLayout {
 public:
  /// `record` is of a forward operator whose first node was `sequence`.
  void learn(const void* record, std::uint64_t sequence);

  /// Nothing until the layout is known.
  std::optional<AutogradNode> node_of(const void* record) const;

 private:
  /// A bit for each word of a record that may be the number.
  std::atomic<std::uint64_t> candidates_{0};
};

}  // namespace perfgate::probe

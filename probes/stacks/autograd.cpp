#include "probes/stacks/autograd.hpp"

#include <bit>

namespace perfgate::probe {
namespace {

/// The number follows the name, whose size depends on the C++ ABI.
constexpr unsigned k_first_candidate = 20;
constexpr unsigned k_last_candidate = 31;
/// Smaller numbers could be anything.
constexpr std::uint64_t k_least_telling = 2;
/// From the number to the thread are the inputs and outputs. In newer versions a map of keyword
/// arguments lies between them, whose size of zero is where the thread was.
constexpr unsigned k_words_to_thread = 6;
constexpr unsigned k_words_of_keywords = 7;

std::uint64_t word_of(const void* record, unsigned index) {
  return static_cast<const std::uint64_t*>(record)[index];
}

/// Threads start far apart in the table.
std::uint64_t position_of(const AutogradNode& node) {
  return node.sequence + node.thread * 100'003;
}

std::uint64_t tag_of(const AutogradNode& node) {
  return ((node.thread << 24U) + node.sequence) << 32U;
}

}  // namespace

void ForwardStacks::add(const AutogradNode& node, wire::StackId stack) {
  if (of(node) == 0) {
    entries_[position_of(node) % entries_.size()].store(tag_of(node) | stack,
                                                        std::memory_order_relaxed);
  }
}

wire::StackId ForwardStacks::of(const AutogradNode& node) const {
  const std::uint64_t entry =
      entries_[position_of(node) % entries_.size()].load(std::memory_order_relaxed);
  const auto stack = static_cast<wire::StackId>(entry);
  return entry == (tag_of(node) | stack) ? stack : 0;
}

void RecordLayout::learn(const void* record, std::uint64_t sequence) {
  const std::uint64_t known = candidates_.load(std::memory_order_relaxed);
  if (sequence < k_least_telling) {
    return;
  }
  std::uint64_t matches = 0;
  for (unsigned index = k_first_candidate; index <= k_last_candidate; ++index) {
    matches |= std::uint64_t{word_of(record, index) == sequence} << index;
  }
  // Some operators carry no number, and a match that shares nothing with the last was chance.
  const std::uint64_t left = (known & matches) != 0 ? known & matches : matches;
  if (left != 0 && left != known) {
    candidates_.store(left, std::memory_order_relaxed);
  }
}

std::optional<AutogradNode> RecordLayout::node_of(const void* record) const {
  const std::uint64_t known = candidates_.load(std::memory_order_relaxed);
  if (!std::has_single_bit(known)) {
    return std::nullopt;
  }
  const auto index = static_cast<unsigned>(std::countr_zero(known));
  const std::uint64_t thread = word_of(record, index + k_words_to_thread);
  return AutogradNode{
      thread != 0 ? thread : word_of(record, index + k_words_to_thread + k_words_of_keywords),
      word_of(record, index)};
}

}  // namespace perfgate::probe

#include "framework/origins/origin_diff.hpp"

#include <algorithm>
#include <tuple>

#include "framework/origins/costs.hpp"
#include "framework/origins/line_digests.hpp"
#include "framework/origins/source_stacks.hpp"

namespace perfgate {
namespace {

/// The line that answers for a stack, its own lines with the innermost of all, and its operator.
using PathKey = std::tuple<std::uint32_t, std::vector<std::uint32_t>, std::string>;

std::optional<PathKey> path_key(const Stack& stack, const Origins& side,
                                std::span<const std::uint32_t> ids) {
  const std::optional<std::size_t> frame = answering_frame(stack, side.lines);
  if (!frame) {
    return std::nullopt;
  }
  std::vector<std::uint32_t> way;
  for (const std::uint32_t& line : stack.lines) {
    if (!side.lines[line].in_library || &line == &stack.lines.back()) {
      way.push_back(ids[line]);
    }
  }
  return PathKey{ids[stack.lines[*frame]], std::move(way), stack.operator_name};
}

/// Whether a line of the baseline, which the current side did not run, may be gone from its file.
bool may_be_gone(const SourceLine& line, const Origins& baseline, const Origins& current) {
  const auto before = baseline.digests.find(line.file);
  const auto after = current.digests.find(line.file);
  return before == baseline.digests.end() || after == current.digests.end() ||
         (before->second != after->second &&
          !count_digests(after->second).contains(digest_of(line.text)));
}

/// What `one` has more of than `other`.
Costs surplus(const Costs& one, const Costs& other) {
  Costs more;
  for (const auto& [name, amount] : one) {
    if (amount > cost_of(other, name)) {
      more[name] = amount - cost_of(other, name);
    }
  }
  return more;
}

/// What some lines no longer cost, and the new lines that may have taken it over.
struct Succession {
  Costs freed;
  std::vector<LinePair*> successors;

  /// Only what they cost beyond that counts as added.
  void share_out() const {
    Costs came;
    for (const LinePair* line : successors) {
      add_costs(came, surplus(line->after, line->before));
    }
    for (LinePair* line : successors) {
      for (const auto& [name, amount] : surplus(line->after, line->before)) {
        line->before[name] += cost_of(freed, name) * amount / came[name];
      }
    }
  }
};

/// By the id of the line that answers for them.
std::map<std::uint32_t, LinePair> pair_stacks(const OriginDiff& diff) {
  std::map<PathKey, PathPair> paths;
  for (const Stack& stack : diff.baseline.stacks) {
    if (const std::optional<PathKey> key = path_key(stack, diff.baseline, diff.ids.baseline)) {
      add_costs(paths[*key].before, stack.costs, diff.scale);
    }
  }
  for (const Stack& stack : diff.current.stacks) {
    if (const std::optional<PathKey> key = path_key(stack, diff.current, diff.ids.current)) {
      add_costs(paths[*key].after, stack.costs);
      paths[*key].stacks.push_back(&stack);
    }
  }
  std::map<std::uint32_t, LinePair> by_line;
  for (auto& [key, path] : paths) {
    LinePair& line = by_line[std::get<0>(key)];
    add_costs(line.before, path.before);
    add_costs(line.after, path.after);
    if (!path.stacks.empty()) {
      line.paths.push_back(std::move(path));
    }
  }
  return by_line;
}

}  // namespace

OriginDiff::OriginDiff(const Origins& before, const Origins& after, Basis basis)
    : baseline(before),
      current(after),
      ids(pair_lines(before.lines, after.lines)),
      scale(basis == Basis::per_step && before.steps > 0 && after.steps > 0
                ? static_cast<double>(*after.steps) / *before.steps
                : 1),
      in_baseline_(ids.baseline.begin(), ids.baseline.end()) {
  for (const Stack& stack : before.stacks) {
    add_costs(total.before, stack.costs, scale);
  }
  for (const Stack& stack : after.stacks) {
    add_costs(total.after, stack.costs);
  }
  std::map<std::uint32_t, LinePair> by_line = pair_stacks(*this);
  // A line that is split keeps its work in its function. One that is rewritten beyond recognition
  // may have it done anywhere.
  std::map<std::pair<std::string_view, std::string_view>, Succession> splits;
  Succession rewrites;
  for (auto& [id, line] : by_line) {
    if (id >= after.lines.size()) {
      if (may_be_gone(before.lines[id - after.lines.size()], before, after)) {
        add_costs(rewrites.freed, line.before);
      }
    } else if (const SourceLine& source = after.lines[id]; is_new(id) && source.in_diff != false) {
      splits[{source.file, source.function}].successors.push_back(&line);
      rewrites.successors.push_back(&line);
    } else if (source.in_diff == true) {
      add_costs(splits[{source.file, source.function}].freed, surplus(line.before, line.after));
    }
  }
  for (const auto& [function, split] : splits) {
    split.share_out();
  }
  rewrites.share_out();
  for (auto& [id, line] : by_line) {
    if (!line.paths.empty()) {
      lines.push_back(std::move(line));
    }
  }
}

CostPair OriginDiff::module(const std::string& name) const {
  CostPair pair;
  if (const auto before = baseline.modules.find(name); before != baseline.modules.end()) {
    add_costs(pair.before, before->second, scale);
  }
  if (const auto after = current.modules.find(name); after != current.modules.end()) {
    pair.after = after->second;
  }
  return pair;
}

}  // namespace perfgate

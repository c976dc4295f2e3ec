#include "framework/origins/line_pairs.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <tuple>

#include "framework/base/text.hpp"

namespace perfgate {
namespace {

/// Of their words, for two lines to be one that was edited.
constexpr double k_least_likeness = 0.5;
/// Comparing each with each is for the few lines of one function.
constexpr std::size_t k_most_compared = 10'000;

using Ids = std::vector<std::uint32_t>;
using LineKey = std::optional<std::array<std::string_view, 3>>;

/// Dice's coefficient.
double likeness(std::string_view one, std::string_view other) {
  const std::vector<std::string_view> words = words_of(one);
  const std::vector<std::string_view> others = words_of(other);
  const auto shared = std::ranges::count_if(
      words, [&](std::string_view word) { return std::ranges::count(others, word) > 0; });
  return shared == 0
             ? 0
             : 2 * static_cast<double>(shared) / static_cast<double>(words.size() + others.size());
}

class LinePairer {
 public:
  LinePairer(std::span<const SourceLine> baseline, std::span<const SourceLine> current)
      : baseline_(baseline), current_(current), taken_(current.size()) {
    ids_.current.resize(current.size());
    ids_.baseline.resize(baseline.size());
    std::iota(ids_.current.begin(), ids_.current.end(), 0);
    std::iota(ids_.baseline.begin(), ids_.baseline.end(), current.size());
  }

  /// Has `pair` look at each group of lines that are still unpaired and have the same key.
  void pair_by(LineKey (*key_of)(const SourceLine&), void (LinePairer::*pair)(Ids&, Ids&)) {
    std::map<LineKey, std::pair<Ids, Ids>> groups;
    for (std::uint32_t i = 0; i < baseline_.size(); ++i) {
      if (ids_.baseline[i] >= current_.size()) {
        groups[key_of(baseline_[i])].first.push_back(i);
      }
    }
    for (std::uint32_t i = 0; i < current_.size(); ++i) {
      if (!taken_[i]) {
        groups[key_of(current_[i])].second.push_back(i);
      }
    }
    groups.erase(std::nullopt);
    for (auto& [key, group] : groups) {
      (this->*pair)(group.first, group.second);
    }
  }

  void as_one(Ids& before, Ids& after) {
    for (const std::uint32_t line : after) {
      ids_.current[line] = after.front();
      taken_[line] = true;
    }
    for (const std::uint32_t line : before) {
      ids_.baseline[line] = after.empty() ? ids_.baseline[before.front()] : after.front();
    }
  }

  /// Samples miss lines, so where the sides have other numbers of them, their order says nothing.
  void in_order(Ids& before, Ids& after) {
    const auto is_changed = [&](std::uint32_t line) { return current_[line].in_diff == true; };
    if (before.size() < after.size() && !std::ranges::all_of(after, is_changed)) {
      std::erase_if(after, is_changed);
    }
    if (before.empty() || after.empty() ||
        (before.size() != after.size() && by_number(before, after))) {
      return;
    }
    if (before.size() != after.size()) {
      as_one(before, after);
      return;
    }
    std::ranges::sort(before, {}, [&](std::uint32_t line) { return baseline_[line].line; });
    std::ranges::sort(after, {}, [&](std::uint32_t line) { return current_[line].line; });
    for (std::size_t i = 0; i < before.size(); ++i) {
      join(before[i], after[i]);
    }
  }

  void by_likeness(Ids& before, Ids& after) {
    std::erase_if(after, [&](std::uint32_t line) { return current_[line].in_diff == false; });
    if (before.size() * after.size() > k_most_compared) {
      return;
    }
    std::set<std::tuple<double, std::uint32_t, std::uint32_t>, std::greater<>> candidates;
    for (const std::uint32_t was : before) {
      for (const std::uint32_t is : after) {
        candidates.emplace(likeness(baseline_[was].text, current_[is].text), was, is);
      }
    }
    for (const auto& [score, was, is] : candidates) {
      if (score >= k_least_likeness && ids_.baseline[was] >= current_.size() && !taken_[is]) {
        join(was, is);
      }
    }
  }

  const LineIds& ids() const { return ids_; }

 private:
  void join(std::uint32_t was, std::uint32_t is) {
    ids_.baseline[was] = is;
    taken_[is] = true;
  }

  /// Pairs those that have the same number, if that is most of the side which has fewer.
  bool by_number(const Ids& before, const Ids& after) {
    std::map<int, std::uint32_t> numbered;
    for (const std::uint32_t is : after) {
      numbered[current_[is].line] = is;
    }
    Ids unmoved;
    std::ranges::copy_if(before, std::back_inserter(unmoved),
                         [&](std::uint32_t was) { return numbered.contains(baseline_[was].line); });
    if (4 * unmoved.size() < 3 * std::min(before.size(), after.size())) {
      return false;
    }
    for (const std::uint32_t was : unmoved) {
      join(was, numbered[baseline_[was].line]);
    }
    return true;
  }

  std::span<const SourceLine> baseline_;
  std::span<const SourceLine> current_;
  LineIds ids_;
  std::vector<bool> taken_;
};

LineKey key_if(bool applies, std::string_view file, std::string_view function,
               std::string_view text) {
  return applies ? LineKey({file, function, text}) : std::nullopt;
}

}  // namespace

LineIds pair_lines(std::span<const SourceLine> baseline, std::span<const SourceLine> current) {
  using Line = const SourceLine&;
  LinePairer pairer(baseline, current);
  pairer.pair_by([](Line it) { return key_if(it.in_library, it.file, it.function, ""); },
                 &LinePairer::as_one);
  pairer.pair_by([](Line it) { return key_if(!it.in_library, it.file, it.function, it.text); },
                 &LinePairer::in_order);
  pairer.pair_by([](Line it) { return key_if(!it.text.empty(), "", it.function, it.text); },
                 &LinePairer::in_order);
  pairer.pair_by([](Line it) { return key_if(!it.text.empty(), it.file, "", it.text); },
                 &LinePairer::in_order);
  pairer.pair_by([](Line it) { return key_if(!it.text.empty(), it.file, it.function, ""); },
                 &LinePairer::by_likeness);
  return pairer.ids();
}

std::vector<std::string_view> words_of(std::string_view code) {
  return split_at_any(code, " \t\r!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~");
}

}  // namespace perfgate

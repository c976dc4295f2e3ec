#include "framework/compare/kernel_pairs.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <map>
#include <span>
#include <tuple>
#include <utility>

#include "framework/kernels/kernel_family.hpp"
#include "framework/kernels/kernel_numbers.hpp"
#include "framework/kernels/kernel_tiles.hpp"
#include "framework/stats/outliers.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate {
namespace {

/// Two runs of one kernel differ by less than this share of its time.
constexpr double k_same_time = 0.03;

struct Member {
  const Record* kernel = nullptr;
  KernelWork work;
  std::vector<std::uint64_t> numbers;
};
using Members = std::vector<Member>;

/// Kernels that could be each other's, and are not yet paired.
struct Relatives {
  Members before;
  Members after;
};

/// How unlike two kernels' work is; zero if it is the same.
double unlikeness(const Member& a, const Member& b) {
  const auto each = [](const KernelWork& work) {
    return (work.time + 1) / std::max(work.count, 1.0);
  };
  return std::min(1.0, std::abs(std::log(each(a.work) / each(b.work)))) +
         (a.work.count == b.work.count ? 0 : 1);
}

/// Undoes a change of order, as far as the launches show one. The sides are of one size.
void undo_shuffle(Relatives& group) {
  const auto agree = [](const Relatives& sides, auto alike) {
    return std::ranges::equal(sides.before, sides.after, alike);
  };
  const auto sort_if_then = [&](auto key, auto alike) {
    Relatives sorted = group;
    std::ranges::stable_sort(sorted.before, {}, key);
    std::ranges::stable_sort(sorted.after, {}, key);
    if (!agree(group, alike) && agree(sorted, alike)) {
      group = sorted;
    }
  };
  sort_if_then([](const Member& m) { return m.work.count; },
               [](const Member& a, const Member& b) { return a.work.count == b.work.count; });
  sort_if_then([](const Member& m) { return std::pair(m.work.count, m.work.time); },
               [](const Member& a, const Member& b) { return unlikeness(a, b) < k_same_time; });
}

/// Undoes the shift of those between a member that went and one that came, and pairs those two.
/// It must bring two more into agreement, since a kernel may slow down to just its neighbour's
/// time.
void undo_shift(Members& lost_one, const Members& gained_one) {
  const auto agree = [&](std::size_t from, std::size_t to) {
    return unlikeness(lost_one[from], gained_one[to]) < k_same_time ? 1 : 0;
  };
  // The stretch with the greatest sum, by Kadane's method.
  int best = 1;
  std::pair<std::size_t, std::size_t> stretch;
  int gain = 0;
  for (std::size_t first = 0, last = 1; last < lost_one.size(); ++last) {
    if (gain <= 0) {
      first = last - 1;
      gain = 0;
    }
    gain += agree(last, last - 1) - agree(last - 1, last - 1);
    if (gain - agree(last, last) > best) {
      best = gain - agree(last, last);
      stretch = {first, last + 1};
    }
  }
  if (const auto shifted = std::span(lost_one).first(stretch.second).subspan(stretch.first);
      !shifted.empty()) {
    std::ranges::rotate(shifted, shifted.begin() + 1);
  }
}

/// Takes from `many` the partners for `few` that are most like them in order, by dynamic
/// programming. Equal names settle a tie.
Members align(std::span<const Member> few, Members& many) {
  const std::size_t spare = many.size() - few.size();
  // least[i][s] is the cost of pairing few[i...] once s of `many` have been passed over.
  std::vector least(few.size() + 1, std::vector<double>(spare + 1));
  const auto if_paired = [&](std::size_t i, std::size_t s) {
    const Member& other = many[i + s];
    return unlikeness(few[i], other) + least[i + 1][s] +
           (few[i].kernel->subject.name == other.kernel->subject.name ? 0 : k_same_time);
  };
  const auto if_passed = [&](std::size_t i, std::size_t s) {
    return s < spare ? least[i][s + 1] : std::numeric_limits<double>::infinity();
  };
  for (std::size_t i = few.size(); i-- > 0;) {
    for (std::size_t s = spare + 1; s-- > 0;) {
      least[i][s] = std::min(if_paired(i, s), if_passed(i, s));
    }
  }
  Members partners;
  Members rest;
  for (const Member& member : many) {
    const std::size_t i = partners.size();
    const bool pairs = i < few.size() && if_paired(i, rest.size()) <= if_passed(i, rest.size());
    (pairs ? partners : rest).push_back(member);
  }
  many = rest;
  return partners;
}

/// `align`, in blocks where its table would grow as the square of a large family.
Members take_partners(const Members& few, Members& many) {
  constexpr std::size_t most_cells = 1'000'000;
  constexpr std::size_t block = 200;
  const std::size_t blocks =
      few.size() * (many.size() - few.size()) > most_cells ? 1 + few.size() / block : 1;
  const auto edge = [&](std::size_t size, std::size_t index) { return size * index / blocks; };
  const std::size_t spare = many.size() - few.size();
  Members partners;
  Members rest;
  for (std::size_t i = 0; i < blocks; ++i) {
    const std::size_t first = edge(few.size(), i);
    const std::size_t last = edge(few.size(), i + 1);
    const auto offered =
        std::span(many).first(last + edge(spare, i + 1)).subspan(first + edge(spare, i));
    Members others(offered.begin(), offered.end());
    std::ranges::copy(align(std::span(few).first(last).subspan(first), others),
                      std::back_inserter(partners));
    std::ranges::copy(others, std::back_inserter(rest));
  }
  many = std::move(rest);
  return partners;
}

/// Moves to `pairs` as many of `family` as agree in `key`.
template <typename Key>
void pair_by(Key key, Relatives& family, std::vector<Pair>& pairs) {
  const auto order = [](const Member& m) { return std::tie(m.numbers, m.work.time); };
  std::map<decltype(key(Member{})), Relatives> groups;
  for (const auto side : {&Relatives::before, &Relatives::after}) {
    std::ranges::stable_sort(family.*side, {}, order);
    for (const Member& member : std::exchange(family.*side, {})) {
      (groups[key(member)].*side).push_back(member);
    }
  }
  for (auto& entry : groups) {
    Relatives& group = entry.second;
    if (group.before.size() == group.after.size()) {
      undo_shuffle(group);
      undo_shift(group.before, group.after);
      undo_shift(group.after, group.before);
    } else {
      const bool grew = group.before.size() < group.after.size();
      Members& many = grew ? group.after : group.before;
      Members partners = take_partners(grew ? group.before : group.after, many);
      Members& left = grew ? family.after : family.before;
      left.insert(left.end(), many.begin(), many.end());
      many = std::move(partners);
    }
    for (std::size_t i = 0; i < group.before.size(); ++i) {
      pairs.push_back({group.before[i].kernel, group.after[i].kernel});
    }
  }
}

/// Takes out those that most runs lack.
Members take_rare(Members& members) {
  const auto rare = std::ranges::stable_partition(
      members, [](const Member& m) { return stats::median(m.kernel->samples(k_count)) > 0; });
  Members taken(rare.begin(), rare.end());
  members.erase(rare.begin(), rare.end());
  return taken;
}

void pair_relatives(Relatives family, std::vector<Pair>& pairs) {
  // What an autotuner seldom picks must not take the partner of what it usually does.
  const Relatives rare{take_rare(family.before), take_rare(family.after)};
  pair_by([](const Member& m) { return m.kernel->fact(k_shape); }, family, pairs);
  pair_by([](const Member& m) { return m.work.count; }, family, pairs);
  pair_by([](const Member&) { return 0; }, family, pairs);
  for (const auto side : {&Relatives::before, &Relatives::after}) {
    std::ranges::copy(rare.*side, std::back_inserter(family.*side));
  }
  pair_by([](const Member&) { return 0; }, family, pairs);
  for (const Member& member : family.before) {
    pairs.push_back({member.kernel, nullptr});
  }
  for (const Member& member : family.after) {
    pairs.push_back({nullptr, member.kernel});
  }
}

/// Pairs the kernels of one family that have no numbers, and no namesake on the other side.
void pair_renamed(const std::vector<Pair>& halves, std::vector<Pair>& pairs) {
  Relatives family;
  const Record* kernel = nullptr;
  for (const Pair& half : halves) {
    kernel = half.baseline != nullptr ? half.baseline : half.current;
    (half.baseline != nullptr ? family.before : family.after)
        .push_back({kernel, typical_work(kernel)});
  }
  // Kernels of one name in several files are unrelated, so if one is gone, there is no telling
  // which.
  if (kernel != nullptr &&
      (family.before.size() == family.after.size() || has_tiles(kernel->subject.name))) {
    pair_relatives(family, pairs);
  } else {
    pairs.insert(pairs.end(), halves.begin(), halves.end());
  }
}

}  // namespace

std::vector<Pair> pair_kernels(std::span<const Record> baseline, std::span<const Record> current) {
  std::map<std::string, Relatives> numbered;
  std::map<std::string_view, Pair> by_name;
  const auto add = [&](std::span<const Record> kernels, auto members, PairSide half) {
    for (const Record& kernel : kernels) {
      if (const std::optional<NumberedName> name =
              split_numbers(unhashed_name(kernel.subject.name))) {
        (numbered[name->stem].*members).push_back({&kernel, typical_work(&kernel), name->numbers});
      } else {
        by_name[kernel.subject.name].*half = &kernel;
      }
    }
  };
  add(baseline, &Relatives::before, &Pair::baseline);
  add(current, &Relatives::after, &Pair::current);

  std::vector<Pair> pairs;
  std::map<std::string, std::vector<Pair>> renamed;
  for (const auto& [name, pair] : by_name) {
    (pair.on_both_sides() ? pairs : renamed[kernel_family(name)]).push_back(pair);
  }
  for (const auto& [family, halves] : renamed) {
    pair_renamed(halves, pairs);
  }
  for (const auto& [stem, family] : numbered) {
    pair_relatives(family, pairs);
  }
  return pairs;
}

KernelWork typical_work(const Record* kernel) {
  return kernel == nullptr ? KernelWork{}
                           : KernelWork{stats::typical(kernel->samples(k_time)),
                                        stats::typical(kernel->samples(k_count))};
}

}  // namespace perfgate

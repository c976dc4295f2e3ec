#include "framework/diagnosis/evidence.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>

#include "framework/base/text.hpp"
#include "framework/compare/per_step.hpp"
#include "framework/compare/setup_differences.hpp"
#include "framework/diagnosis/alarms.hpp"

namespace perfgate::diagnosis {

Query idle_while(std::initializer_list<IdleCause> causes) {
  Query query{.kind = subjects::k_idle, .names = {}};
  for (const IdleCause cause : causes) {
    query.names.push_back(k_idle_cause_names.of(cause));
  }
  return query;
}

Query calls_to(std::string_view purpose) {
  return {subjects::k_call, {purpose}, k_count};
}

bool KernelMove::is_steady() const {
  return pair.on_both_sides() && std::abs(count.change()) <= 0.05 * count.before;
}

double KernelMove::slowdown() const {
  if (is_steady()) {
    return time.rise();
  }
  // Launches that came or went may differ in size from the rest, so only a large excess counts, and
  // none where most of them are new.
  const double expected = count.before > 0 ? time.before * count.after / count.before : time.after;
  const bool comparable = time.rise() > 0 && count.after <= 2 * count.before;
  return comparable && time.after > 1.2 * expected ? time.after - expected : 0;
}

std::vector<std::string> current_names(std::span<const KernelMove* const> kernels) {
  std::vector<std::string> names;
  for (const KernelMove* kernel : kernels) {
    if (kernel->pair.current != nullptr) {
      names.push_back(kernel->pair.current->subject.name);
    }
  }
  return names;
}

Evidence::Evidence(const Diff& diff, const WorkloadReport& report)
    : diff_(&diff), report_(&report) {
  using namespace subjects;
  for (const char* kind : {k_idle, k_gap, k_call, k_copy, k_range}) {
    for (const Pair& pair : diff.pairs(kind)) {
      by_range_[pair.subject().range].push_back(pair);
    }
  }
  idle_ = sum({subjects::k_idle});
  const Delta work = metric(has_gpu() ? "gpu_busy_time" : "wall_time");
  length_before_ = work.before + idle_.before;
  added_time_ = work.change() + idle_.change();
  follow_kernels();
  if (baseline().origins && current().origins) {
    origins_.emplace(*baseline().origins, *current().origins,
                     compare_per_step(baseline(), current()) ? OriginDiff::Basis::per_step
                                                             : OriginDiff::Basis::whole_window);
  }
}

Delta Evidence::metric(std::string_view name) const {
  const Series* before = find_series(baseline(), name);
  const Series* after = find_series(current(), name);
  return before != nullptr && after != nullptr
             ? Delta(before->samples, after->samples, find_metric(name)->noise)
             : Delta();
}

Delta Evidence::figure(const Subject& subject, std::string_view quantity, Noise noise) const {
  const Record* before = baseline().find(subject);
  const Record* after = current().find(subject);
  return before != nullptr && after != nullptr
             ? Delta(before->samples(quantity), after->samples(quantity), noise)
             : Delta();
}

std::vector<Difference> Evidence::changed_facts(const Subject& subject) const {
  return perfgate::changed_facts(baseline(), current(), subject);
}

std::vector<Difference> Evidence::changed_loader_settings() const {
  const Delta ordinal = figure({subjects::k_loader}, k_ordinal, Noise::exact);
  std::vector<Difference> changes = changed_facts({subjects::k_loader});
  std::erase_if(changes, [&](const Difference& change) {
    return change.what == "site" || ordinal.before != ordinal.after;
  });
  return changes;
}

bool Evidence::has_same_command() const {
  return std::ranges::none_of(differences(), [](const Difference& difference) {
    return difference.what == "command" || difference.what.starts_with("env ");
  });
}

bool Evidence::has_same_code() const {
  const Revision& before = baseline().revision;
  return !before.commit.empty() && !before.dirty && before == current().revision &&
         has_same_command();
}

double Evidence::alarming_time() const {
  double most = 0;
  for (const Check& check : checks()) {
    const Metric* its = find_metric(check.budget.metric);
    if (its == nullptr || !raises_alarm(check) || !check.baseline || !check.current) {
      continue;
    }
    const double added = *check.current - *check.baseline;
    if (its->name == "wall_time" || !its->tail_of.empty()) {
      most = std::max(most, added);
    } else if (its->name == "step_time" && *check.baseline > 0) {
      most = std::max(most, added / *check.baseline * metric("wall_time").before);
    }
  }
  return most;
}

Delta Evidence::sum(const Query& query) const {
  return sum_of(query, diff_->pairs(query.kind));
}

Delta Evidence::sum(const Query& query, const std::string& range) const {
  return sum_of(query, by_range_.contains(range) ? by_range_.at(range) : std::span<const Pair>());
}

std::string Evidence::where(const Query& query) const {
  const double gained = sum(query).change();
  std::string best;
  double most = gained / 2;
  for (const auto& [range, pairs] : by_range_) {
    if (const double own = sum_of(query, pairs).change(); gained > 0 && own > most) {
      best = range;
      most = own;
    }
  }
  // Whatever happens in the window happens in its own range.
  return current().window == "nvtx:" + best ? "" : best;
}

double Evidence::added_host_idle() const {
  using enum IdleCause;
  return sum(idle_while({sync, launch, os, host, garbage_collection})).rise();
}

double Evidence::caused_by_blocking(std::vector<std::string_view> purposes, double idle) const {
  constexpr double cost_of_waking = 100e3;
  Query calls{subjects::k_call, std::move(purposes)};
  const double blocked = sum(calls).change();
  calls.quantity = k_count;
  return std::min(idle, std::max(0.0, blocked) + cost_of_waking * sum(calls).rise());
}

Delta Evidence::sum_of(const Query& query, std::span<const Pair> pairs) const {
  const std::string_view kind = query.kind;
  // What a side did not watch for is not zero.
  const auto watched = [&](std::string_view witness) {
    return has_samples(baseline(), witness) && has_samples(current(), witness);
  };
  if (kind != subjects::k_range &&
      !watched(kind == subjects::k_call ? "sync_count" : "memcpy_count")) {
    return {};
  }
  const auto is_asked_for = [&](const Pair& pair) {
    const auto matches = [&](std::string_view glob) { return glob_match(glob, pair.name()); };
    return pair.subject().kind == kind && std::ranges::any_of(query.names, matches);
  };
  const auto [before, after] =
      diff_->totals(std::views::filter(pairs, is_asked_for), query.quantity);
  const bool counts_events = kind == subjects::k_call || kind == subjects::k_copy;
  const Noise noise = counts_events && query.quantity != k_time ? Noise::exact : Noise::host;
  return {before, after, noise};
}

void Evidence::follow_kernels() {
  if (!has_samples(baseline(), "kernel_time") || !has_samples(current(), "kernel_time")) {
    return;
  }
  for (const Pair& pair : diff_->kernels()) {
    const auto delta = [&](const char* quantity, Noise noise) {
      const auto [before, after] = diff_->totals(std::array{pair}, quantity);
      return Delta(before, after, noise);
    };
    kernels_.push_back({pair, delta(k_time, Noise::device), delta(k_count, Noise::exact)});
  }
  std::ranges::stable_sort(kernels_, std::greater<>(),
                           [](const KernelMove& move) { return std::abs(move.time.change()); });
  for (const KernelMove& move : kernels_) {
    if (!move.is_steady() && move.count.is_clear) {
      const double sign = move.count.change() > 0 ? 1 : -1;
      KernelGroup& group = sign > 0 ? arrived_ : left_;
      group.time += sign * (move.time.change() - move.slowdown());
      group.launches += sign * move.count.change();
      group.members.push_back(&move);
    }
  }
}

}  // namespace perfgate::diagnosis

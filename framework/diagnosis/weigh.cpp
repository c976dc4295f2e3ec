#include "framework/diagnosis/weigh.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <list>

#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"
#include "framework/diagnosis/sites/sites.hpp"

namespace perfgate::diagnosis {
namespace {

/// A cause matters by its time if that is this much of what was added, and of the whole.
constexpr double k_notable_share = 0.15;
constexpr double k_notable_length = 0.02;
/// If it bears on no alarm, it must be beyond what host times do by themselves.
constexpr double k_unasked_length = 0.2;

/// Whatever makes the window longer can explain these.
constexpr auto k_overall_metrics = std::to_array<std::string_view>(
    {"wall_time", "step_time", "gpu_idle_fraction", "gpu_utilization", "gpu_energy", "sync_time"});

struct Candidate {
  const Rule* rule = nullptr;
  Cause cause;
  bool is_notable = false;
  bool bears_on_alarm = false;
  /// What set it off, if anything did.
  const Candidate* parent = nullptr;

  const Candidate* root() const {
    const Candidate* top = this;
    while (top->parent != nullptr) {
      top = top->parent;
    }
    return top;
  }
};

std::list<Candidate> find_candidates(const Evidence& evidence,
                                     const std::set<std::string_view>& alarms) {
  const auto is_alarm = [&](std::string_view metric) { return alarms.contains(metric); };
  std::list<Candidate> candidates;
  for (const Rule& rule : all_rules()) {
    if (std::optional<Cause> cause = rule.find(evidence)) {
      const bool notable = cause->time >= k_notable_share * evidence.added_time() &&
                           cause->time > k_notable_length * evidence.length_before();
      const bool bears = std::ranges::any_of(rule.metrics, is_alarm) ||
                         (notable && std::ranges::any_of(k_overall_metrics, is_alarm));
      candidates.push_back({&rule, *std::move(cause), notable, bears});
    }
  }
  return candidates;
}

/// A cause takes a symptom in only if it can account for half of the symptom's time, so that a
/// harmless change does not hide a costly one beside it.
void link_symptoms(std::list<Candidate>& candidates) {
  for (Candidate& symptom : candidates) {
    const auto parent = std::ranges::find_if(candidates, [&](const Candidate& other) {
      return std::ranges::count(other.cause.sets_off, symptom.rule->name) > 0 &&
             other.root() != &symptom &&
             (!symptom.is_notable || other.cause.time >= symptom.cause.time / 2);
    });
    symptom.parent = parent == candidates.end() ? nullptr : &*parent;
  }
}

Finding write_up(const Candidate& main, const std::vector<const Candidate*>& symptoms,
                 const Evidence& evidence) {
  const Cause& cause = main.cause;
  Finding finding{.rule = std::string(main.rule->name),
                  .headline = cause.headline,
                  .evidence = cause.evidence,
                  .next_step = cause.next_step,
                  .share = cause.share,
                  .likely = cause.likely};
  const double added = evidence.added_time();
  if (!cause.share && cause.time > 0 && added > k_notable_length * evidence.length_before()) {
    finding.share = std::min(1.0, cause.time / added);
    finding.evidence.push_back(fmt::format("That explains {} of the {} added.",
                                           percent_text(*finding.share), time_text(added)));
  }
  std::vector<std::string_view> phrases;
  for (const Candidate* symptom : symptoms) {
    finding.symptoms.emplace_back(symptom->rule->name);
    if (!symptom->cause.as_symptom.empty()) {
      phrases.emplace_back(symptom->cause.as_symptom);
    }
  }
  if (!phrases.empty()) {
    finding.evidence.push_back(fmt::format("With it came {}.", fmt::join(phrases, ", and ")));
  }
    finding.sites = sites_of(cause, finding.share, evidence);
  const std::string site = finding.sites.empty() ? "" : sentence_on(finding.sites.front()) + " ";
  finding.summary = fmt::format("{} {}{} {}", finding.headline, site,
                                fmt::join(finding.evidence, " "), finding.next_step);
  return finding;
}

}  // namespace

std::vector<Finding> weigh_causes(const Evidence& evidence,
                                  const std::set<std::string_view>& alarms) {
  std::list<Candidate> candidates = find_candidates(evidence, alarms);
  link_symptoms(candidates);

  std::vector<std::pair<std::pair<bool, double>, Finding>> ranked;
  for (const Candidate& main : candidates) {
    std::vector<const Candidate*> symptoms;
    bool bears = main.bears_on_alarm;
    for (const Candidate& other : candidates) {
      if (&other != &main && other.root() == &main && (other.is_notable || other.bears_on_alarm)) {
        symptoms.push_back(&other);
        bears |= other.bears_on_alarm;
      }
    }
    const bool stands_out =
        main.is_notable && main.cause.time > k_unasked_length * evidence.length_before();
    // A rule that names no metric may be behind any.
    if (main.parent == nullptr && (bears || stands_out || main.rule->metrics.empty())) {
      ranked.emplace_back(std::pair(bears, main.cause.time), write_up(main, symptoms, evidence));
    }
  }
  if (std::ranges::any_of(ranked, [](const auto& entry) { return entry.first.first; })) {
    std::erase_if(ranked,
                  [](const auto& entry) { return entry.second.rule == unexplained().name; });
  }
  std::ranges::stable_sort(ranked, std::greater<>(), [](const auto& entry) { return entry.first; });
  std::vector<Finding> findings(ranked.size());
  std::ranges::transform(ranked, findings.begin(),
                         [](auto& entry) { return std::move(entry.second); });
  return findings;
}

}  // namespace perfgate::diagnosis

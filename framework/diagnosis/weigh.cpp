#include "framework/diagnosis/weigh.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <list>
#include <tuple>

#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"
#include "framework/diagnosis/shares.hpp"
#include "framework/diagnosis/sites/sites.hpp"

namespace perfgate::diagnosis {
namespace {

/// A cause matters by its time if that is this much of what was added, and of the whole.
constexpr double k_notable_share = 0.15;
constexpr double k_notable_length = 0.02;
/// If it bears on no alarm, it must be beyond what host times do by themselves.
constexpr double k_unasked_length = 0.2;
constexpr double k_much_the_same_share = 0.05;
constexpr double k_trifling_share = 0.02;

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

bool may_set_off(const Candidate& cause, const Candidate& symptom) {
  return std::ranges::count(cause.cause.sets_off, symptom.rule->name) > 0;
}

bool is_notable(double time, const Evidence& evidence) {
  const double alarming = evidence.alarming_time();
  // A tight limit, or one on a tail, makes less than that matter.
  const bool is_large =
      time > k_notable_length * evidence.length_before() || (alarming > 0 && time > alarming / 2);
  return is_large && time >= k_notable_share * std::max(evidence.added_time(), alarming);
}

void rate(Candidate& candidate, const Evidence& evidence,
          const std::set<std::string_view>& alarms) {
  const auto is_alarm = [&](std::string_view metric) { return alarms.contains(metric); };
  candidate.is_notable = is_notable(candidate.cause.time, evidence);
  candidate.bears_on_alarm =
      std::ranges::any_of(candidate.rule->metrics, is_alarm) ||
      (candidate.is_notable && std::ranges::any_of(k_overall_metrics, is_alarm));
}

std::list<Candidate> find_candidates(const Evidence& evidence,
                                     const std::set<std::string_view>& alarms) {
  std::list<Candidate> candidates;
  for (const Rule& rule : all_rules()) {
    if (std::optional<Cause> cause = rule.find(evidence)) {
      rate(candidates.emplace_back(Candidate{&rule, *std::move(cause)}), evidence, alarms);
    }
  }
  if (std::ranges::any_of(candidates, [](const Candidate& one) {
        return one.cause.standing == Standing::measured && one.is_notable;
      })) {
    candidates.remove_if(
        [](const Candidate& one) { return one.cause.standing == Standing::by_elimination; });
  }
  return candidates;
}

/// A cause takes a symptom in only if it can account for half of the symptom's time, so that a
/// harmless change does not hide a costly one beside it.
void link_symptoms(std::list<Candidate>& candidates) {
  for (Candidate& symptom : candidates) {
    const auto parent = std::ranges::find_if(candidates, [&](const Candidate& other) {
      return may_set_off(other, symptom) && other.cause.standing == Standing::measured &&
             other.root() != &symptom &&
             (!symptom.is_notable || other.cause.time >= symptom.cause.time / 2);
    });
    symptom.parent = parent == candidates.end() ? nullptr : &*parent;
  }
}

/// Gives a cause that stands behind its symptoms those that no measured cause has taken.
void adopt_symptoms(Candidate& candidate, std::list<Candidate>& candidates) {
  Cause* heaviest = nullptr;
  for (Candidate& symptom : candidates) {
    if (symptom.parent == nullptr && may_set_off(candidate, symptom) &&
        candidate.root() != &symptom) {
      symptom.parent = &candidate;
      if (symptom.is_notable && (heaviest == nullptr || symptom.cause.time > heaviest->time)) {
        heaviest = &symptom.cause;
      }
    }
  }
  if (heaviest == nullptr) {
    return;
  }
  Cause& cause = candidate.cause;
  cause.time = std::max(cause.time, heaviest->time);
  cause.evidence.insert(cause.evidence.end(), heaviest->evidence.begin(), heaviest->evidence.end());
  heaviest->as_symptom.clear();
  // A line that it names itself is a better place to look than where the cost shows.
  if (cause.sites.empty()) {
    cause.ranking = heaviest->ranking;
  }
}

/// A cause that nothing set off, with what it did.
struct Story {
  const Candidate* main = nullptr;
  std::vector<const Candidate*> symptoms;
  std::vector<const Candidate*> suspects;
  bool bears_on_alarm = false;
  std::optional<Share> share;
};

Story story_of(const Candidate& main, const std::list<Candidate>& candidates,
               const Evidence& evidence) {
  Story story{.main = &main,
              .bears_on_alarm = main.bears_on_alarm,
              .share = share_of(main.cause, *main.rule, evidence)};
  for (const Candidate& other : candidates) {
    if (&other != &main && other.root() == &main && (other.is_notable || other.bears_on_alarm)) {
      story.symptoms.push_back(&other);
      story.bears_on_alarm |= other.bears_on_alarm;
    } else if (other.cause.standing == Standing::suspect && may_set_off(other, main)) {
      story.suspects.push_back(&other);
    }
  }
  return story;
}

bool is_worth_telling(const Story& story, const Evidence& evidence) {
  const Candidate& main = *story.main;
  const bool stands_out =
      main.is_notable && main.cause.time > k_unasked_length * evidence.length_before();
  // A rule that names no metric may be behind any.
  return story.bears_on_alarm || stands_out || main.rule->metrics.empty();
}

/// Drops those that explain next to none of the time, unless they alone answer for an alarm, as a
/// cheap copy does for a budget on bytes. `stories` are in order of weight.
void drop_trifles(std::vector<Story>& stories, std::set<std::string_view> unanswered) {
  const auto answer = [&](const Candidate* candidate) {
    for (const std::string_view metric : candidate->rule->metrics) {
      unanswered.erase(metric);
    }
  };
  std::vector<Story> kept;
  for (Story& story : stories) {
    const std::size_t before = unanswered.size();
    answer(story.main);
    std::ranges::for_each(story.symptoms, answer);
    if (unanswered.size() < before || !story.share || story.share->fraction >= k_trifling_share) {
      kept.push_back(std::move(story));
    }
  }
  stories = std::move(kept);
}

/// Each time is the most that its cause can account for, so together they may exceed the whole.
void fit_shares(std::vector<Story>& stories) {
  double sum = 0;
  for (const Story& story : stories) {
    sum += story.share ? story.share->fraction : 0;
  }
  for (Story& story : stories) {
    if (story.share && sum > 1) {
      story.share->fraction /= sum;
    }
  }
}

std::string phrases_of(const std::vector<const Candidate*>& candidates) {
  std::vector<std::string_view> phrases;
  for (const Candidate* candidate : candidates) {
    if (!candidate->cause.as_symptom.empty()) {
      phrases.emplace_back(candidate->cause.as_symptom);
    }
  }
  return fmt::to_string(fmt::join(phrases, ", and "));
}

Finding write_up(const Story& story, const Evidence& evidence) {
  const Cause& cause = story.main->cause;
  Finding finding{.rule = std::string(story.main->rule->name),
                  .headline = cause.headline,
                  .evidence = cause.evidence,
                  .next_step = cause.next_step,
                  .likely = cause.likely};
  for (const Candidate* symptom : story.symptoms) {
    finding.symptoms.emplace_back(symptom->rule->name);
  }
  if (story.share) {
    finding.share = story.share->fraction;
    if (!cause.share || *cause.share > story.share->fraction + k_much_the_same_share) {
      finding.evidence.push_back(sentence_on(*story.share, cause.likely));
    }
  }
  if (const std::string symptoms = phrases_of(story.symptoms); !symptoms.empty()) {
    finding.evidence.push_back(fmt::format("With it came {}.", symptoms));
  }
  if (const std::string suspects = phrases_of(story.suspects); !suspects.empty()) {
    finding.evidence.push_back(fmt::format("A possible reason: {}.", suspects));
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
  for (Candidate& candidate : candidates) {
    if (candidate.cause.standing == Standing::behind_symptoms) {
      adopt_symptoms(candidate, candidates);
      rate(candidate, evidence, alarms);
    }
  }

  std::vector<Story> stories;
  for (const Candidate& main : candidates) {
    if (Story story = story_of(main, candidates, evidence);
        main.parent == nullptr && is_worth_telling(story, evidence)) {
      stories.push_back(std::move(story));
    }
  }
  if (std::ranges::any_of(stories, &Story::bears_on_alarm)) {
    std::erase_if(stories,
                  [](const Story& story) { return story.main->rule->name == unexplained().name; });
  }
  std::ranges::stable_sort(stories, std::greater<>(), [](const Story& story) {
    return std::tuple(story.bears_on_alarm, story.main->cause.time,
                      story.main->cause.standing != Standing::suspect);
  });
  drop_trifles(stories, alarms);
  fit_shares(stories);
  std::vector<Finding> findings(stories.size());
  std::ranges::transform(stories, findings.begin(),
                         [&](const Story& story) { return write_up(story, evidence); });
  return findings;
}

}  // namespace perfgate::diagnosis

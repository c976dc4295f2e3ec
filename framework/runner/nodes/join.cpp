#include "framework/runner/nodes/join.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "framework/base/text.hpp"
#include "framework/formats/illustration_json.hpp"
#include "framework/metrics/metric.hpp"
#include "framework/model/parts.hpp"
#include "framework/runner/nodes/figure_join.hpp"
#include "framework/runner/nodes/roll_call.hpp"
#include "framework/sampling/ranks.hpp"

namespace perfgate {
namespace {

Problem on_nodes(const std::vector<std::string>& labels, Problem problem) {
  problem.cause = fmt::format("on {}, {}", some_of(labels), problem.cause);
  return problem;
}

/// What went wrong with the parts. One node's failure fails its peers, and no clock tells which
/// came first, so all are named.
class Faults {
 public:
  /// The part of `attendee`, or nothing if it has a fault.
  std::optional<Part> read(const std::string& run, const Attendee& attendee) {
    const std::string label = attendee.arrival.label();
    if (attendee.file.empty()) {
      add(label, {"the part began but was never handed over",
                  "see whether the node died, or its scheduler or a lack of memory killed it"});
      return std::nullopt;
    }
    try {
      Part part = unpack<Part>(read_file(attendee.file));
      if (part.run != run || attendee.arrival.run != run) {
        add(label, {"the part is of another run", "keep other jobs out of $PERFGATE_RUN"});
      } else if (part.was_stopped || (!part.problem && !attendee.was_in_time)) {
        stopped_.push_back(label);
      } else if (part.problem) {
        add(label, *part.problem);
      } else {
        return part;
      }
    } catch (const Error& error) {
      add(label, {"the part cannot be read: " + error.cause(), error.hint()});
    }
    return std::nullopt;
  }

  /// `absent` is what the roll call found.
  std::optional<Problem> problem(const std::optional<Problem>& absent) const {
    constexpr std::size_t most_told = 3;
    std::vector<Problem> told;
    for (const auto& [problem, labels] : faults_) {
      if (told.size() < most_told) {
        told.push_back(on_nodes(labels, problem));
      }
    }
    if (absent) {
      told.push_back(*absent);
    }
    if (told.empty() && !stopped_.empty()) {
      return on_nodes(stopped_, {"the part was still running when the run ended",
                                 "have the command wait for all that it starts, and see what "
                                 "ended it; sbatch takes --wait"});
    }
    for (std::size_t i = 1; i < told.size(); ++i) {
      told.front().cause += "; " + told[i].cause;
    }
    return told.empty() ? std::nullopt : std::optional(told.front());
  }

 private:
  void add(const std::string& label, const Problem& problem) {
    const auto same = std::ranges::find(faults_, problem, &Fault::problem);
    (same != faults_.end() ? *same : faults_.emplace_back(Fault{problem})).labels.push_back(label);
  }

  struct Fault {
    Problem problem;
    std::vector<std::string> labels;
  };
  std::vector<Fault> faults_;
  std::vector<std::string> stopped_;
};

/// What the parts that the window holds say of their machines and steps.
class ProvenanceJoin {
 public:
  void add(const Provenance& part) {
    const Environment& environment = part.environment;
    if (machines_.empty() || (models_.empty() && !environment.gpu.empty())) {
      all_.gpu = part.gpu;
      all_.environment = environment;
    }
    machines_.insert(environment.machine);
    for (const std::string_view model : split_at_any(environment.gpu, "+")) {
      models_.emplace(trim(model));
    }
    all_.step_marker = all_.step_marker ? all_.step_marker : part.step_marker;
    all_.warm_up_steps = std::max(all_.warm_up_steps, part.warm_up_steps);
    all_.redefined.insert(part.redefined.begin(), part.redefined.end());
    all_.unfinished += part.unfinished;
  }

  Provenance finish() && {
    if (models_.size() > 1) {
      all_.environment.gpu = fmt::format("{}", fmt::join(models_, " + "));
      all_.gpu = slug(all_.environment.gpu);
    }
    if (machines_.size() > 1) {
      all_.environment.machine = machine_fingerprint(fmt::format("{}", fmt::join(machines_, " ")));
    }
    return std::move(all_);
  }

 private:
  Provenance all_;
  std::set<std::string> machines_;
  std::set<std::string> models_;
};

/// The figures of its whole window; none for an origin run.
const std::map<std::string, Figure>& main_figures(const Part& part) {
  static const Sample::Entry none;
  const auto whole = part.sample.subjects.find(subject_of(Scope{}));
  return (whole != part.sample.subjects.end() ? whole->second : none).figures;
}

/// The part as one rank.
RankSummary as_rank(const Part& part, int rank) {
  RankSummary summary{.seat = {rank}};
  for (const auto& [metric, figure] : main_figures(part)) {
    if (figure.value && std::ranges::count(k_rank_metrics, metric) > 0) {
      summary.figures[metric] = *figure.value;
    }
  }
  return summary;
}

/// The parts of one `Part::Cover`.
class WindowJoin {
 public:
  void add(const Arrival& arrival, Part part) {
    labels_.push_back(arrival.label());
    provenance_.add(part.provenance);
    if (labels_.size() == 1) {
      window_ = part.window;
    }
    RankSummary whole = as_rank(part, arrival.task ? arrival.task->index : 0);
    if (whole.figures["wall_time"] > longest_) {
      longest_ = whole.figures["wall_time"];
      illustration_ = std::move(part.illustration);
    }
    // Without GPU work only its launcher makes it a rank, unless it starts ranks of its own.
    if (arrival.task && arrival.parts == 0 && part.provenance.gpu == k_no_gpu) {
      tasks_.push_back(std::move(whole));
      tasks_.back().host = arrival.node;
    }
    for (RankSummary& rank : part.ranks) {
      ranks_.emplace_back(std::move(rank)).host = arrival.node;
    }
    figures_.add(std::move(part));
  }

  const std::vector<std::string>& labels() const { return labels_; }

  void finish(Joined& joined) && {
    joined.measured = labels_.size();
    joined.window = window_;
    joined.provenance = std::move(provenance_).finish();
    joined.sample = std::move(figures_).finish();
    if (joined.sample.subjects.contains(subject_of(Scope{}))) {
      sample_ranks(joined.sample, ranks_.empty() ? tasks_ : ranks_);
    }
    if (const Json drawn = parse_json(illustration_); !drawn.is_null()) {
      read_into(JsonField(drawn), joined.sample.illustration);
    }
  }

 private:
  std::vector<std::string> labels_;
  Window window_;
  ProvenanceJoin provenance_;
  FigureJoin figures_;
  std::vector<RankSummary> ranks_;
  std::vector<RankSummary> tasks_;
  double longest_ = 0;
  std::string illustration_ = "null";
};

/// With only those of its figures that count whatever the window holds.
Part process_figures_of(const Part& part) {
  Part own{.tenure = part.tenure};
  for (const auto& [name, figure] : main_figures(part)) {
    if (find_metric(name)->needs.has(Activity::process)) {
      own.sample.subjects[subject_of(Scope{})].figures[name] = figure;
    }
  }
  return own;
}

/// Says how many parts the figures are of, and which are not among them.
void account_for_parts(Joined& joined, const std::vector<std::string>& left_out) {
  const auto whole = joined.sample.subjects.find(subject_of(Scope{}));
  if (whole == joined.sample.subjects.end()) {
    return;
  }
  joined.sample.add(parts_with(Scope{}), k_count, static_cast<double>(joined.measured));
  joined.sample.add(parts_with(Scope{}), k_started, static_cast<double>(joined.arrivals.size()));
  if (!left_out.empty()) {
    for (const char* metric : {"wall_time", "step_time"}) {
      whole->second.figures[metric].remark =
          fmt::format("the window holds only {} of the {} parts, and leaves out {}",
                      joined.measured, joined.arrivals.size(), some_of(left_out));
    }
  }
}

}  // namespace

Joined join_parts(const std::string& run, std::span<const Attendee> attendees) {
  Joined joined;
  Faults faults;
  std::map<Part::Cover, WindowJoin> by_cover;
  FigureJoin processes;
  std::map<std::string, std::vector<GpuUse>> gpu_uses;
  std::map<std::string, std::string> gpu_nodes;
  for (const Attendee& attendee : attendees) {
    const Arrival& arrival = joined.arrivals.emplace_back(attendee.arrival);
    std::optional<Part> part = faults.read(run, attendee);
    if (!part) {
      continue;
    }
    joined.used_cuda |= part->used_cuda;
    joined.ran_python |= part->ran_python;
    joined.was_ended |= part->was_ended;
    if (part->cover == Part::Cover::nothing) {
      joined.why_no_more = part->why_uncovered;
    }
    for (const GpuUse& use : part->gpu_uses) {
      gpu_uses[use.uuid].push_back(use);
      gpu_nodes[use.uuid] = arrival.node;
    }
    processes.add(process_figures_of(*part));
    WindowJoin& peers = by_cover[part->cover];
    peers.add(arrival, *std::move(part));
  }
  if (const std::optional<Problem> problem = faults.problem(find_absent(joined.arrivals))) {
    throw InvalidRun(*problem);
  }
  if (const auto none = by_cover.find(Part::Cover::nothing); none != by_cover.end()) {
    joined.why_no_more = on_nodes(none->second.labels(), joined.why_no_more);
  }
  auto most = by_cover.extract(std::prev(by_cover.end()));
  if (most.key() == Part::Cover::nothing) {
    throw InvalidRun(joined.why_no_more);
  }
  std::move(most.mapped()).finish(joined);
  for (auto& [subject, entry] : std::move(processes).finish().subjects) {
    for (auto& [name, figure] : entry.figures) {
      joined.sample.subjects[subject].figures[name] = std::move(figure);
    }
  }
  std::vector<std::string> left_out;
  for (const auto& [cover, parts] : by_cover) {
    std::ranges::copy(parts.labels(), std::back_inserter(left_out));
  }
  account_for_parts(joined, left_out);
  for (const auto& [uuid, uses] : gpu_uses) {
    if (const std::optional<Problem> disturbance = find_disturbance(uses)) {
      joined.disturbance = on_nodes({gpu_nodes[uuid]}, *disturbance);
    }
  }
  return joined;
}

}  // namespace perfgate

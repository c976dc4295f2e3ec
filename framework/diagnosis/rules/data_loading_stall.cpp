#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "framework/base/text.hpp"
#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"

namespace perfgate::diagnosis {
namespace {

constexpr double k_least_stall_share = 0.3;
constexpr double k_saturated_workers = 0.8;
/// Fewer gaps than this are no pattern.
constexpr double k_least_stalls = 3;

/// One without facts or figures if `side` waited for none.
const Record& loader_of(const Measurement& side) {
  static const Record none;
  const Record* loader = side.find({subjects::k_loader});
  return loader != nullptr ? *loader : none;
}

std::optional<double> workers_busy(const Record& loader) {
  const std::span<const double> shares = loader.samples("workers_busy");
  return shares.empty() ? std::nullopt : std::optional(shares.back());
}

/// "num_workers went from 8 to 1, and that worker is busy 99% of the time".
std::vector<std::string> loader_clauses(const Evidence& evidence) {
  const Record& loader = loader_of(evidence.current());
  std::vector<std::string> clauses;
  for (const auto& [name, old, value] : evidence.changed_loader_settings()) {
    // Without workers some settings become None, which says nothing more.
    if (value != "None") {
      clauses.push_back(fmt::format("{} went from {} to {}", name, old, value));
    }
  }
  const std::string workers = loader.fact("num_workers");
  if (clauses.empty() && !workers.empty()) {
    clauses.push_back("num_workers is " + workers);
  }
  if (workers_busy(loader) && !clauses.empty()) {
    clauses.push_back(fmt::format("{} busy {} of the time",
                                  workers == "1" ? "that worker is" : "the workers are",
                                  percent_text(*workers_busy(loader))));
  }
  return clauses;
}

std::string loader_advice(const Evidence& evidence) {
  const Record& loader = loader_of(evidence.current());
  const std::string setting = loader.fact("num_workers");
  const int cpus = evidence.current().environment.cpu_count;
  if (setting.empty() || cpus == 0) {
    return "Raise num_workers, or do less for each sample.";
  }
  const int workers = std::atoi(setting.c_str());
  if (workers > 0 && workers_busy(loader).value_or(1) < k_saturated_workers) {
    return "The workers have time to spare, so look at their start-up (persistent_workers), "
           "prefetch_factor and the size of a batch.";
  }
  if (workers + 1 < cpus && setting == loader_of(evidence.baseline()).fact("num_workers")) {
    return fmt::format("Do less for each sample, or hide it with more workers: there are {} CPUs.",
                       cpus);
  }
  return workers + 1 < cpus
             ? fmt::format("This machine has {} CPUs: raise num_workers.", cpus)
             : fmt::format(
                   "This machine has only {}: do less for each sample, or do it on the GPU.",
                   counted(cpus, "CPU"));
}

void describe_loader(Cause& cause, const Evidence& evidence) {
  if (const std::vector<std::string> clauses = loader_clauses(evidence); !clauses.empty()) {
    cause.evidence.push_back(fmt::format("{}.", fmt::join(clauses, ", and ")));
  }
  cause.next_step = loader_advice(evidence);
  // Without workers, all that loading does is within the waits, and other lines have other causes.
  if (loader_of(evidence.current()).fact("num_workers") == "0") {
    cause.ranking = Ranking{.by = Ranking::By::host_time, .during = SpanKind::data_wait};
  }
}

Cause stall_of(double time, const Evidence& evidence, std::string_view place) {
  const double share = std::min(1.0, time / evidence.idle().rise());
  return {.evidence = {fmt::format("{} of the added idle time ({}) is spent {}.",
                                   percent_text(share), time_text(evidence.idle().rise()), place)},
          .as_symptom = time_text(time) + " more of waiting for input",
          .time = time,
          .share = share,
          .sets_off = {"lost_overlap", "host_slowdown"},
          .ranking = Ranking{Ranking::By::host_time}};
}

std::optional<Cause> seen_stall(const Evidence& evidence) {
  // A wait that was always there and is merely no longer hidden has another cause.
  const Delta waits = evidence.metric("data_wait_time");
  const double time = evidence.sum(idle_while({IdleCause::data})).rise();
  if (time < k_least_stall_share * evidence.idle().rise() ||
      (waits.before > 0 && waits.change() < time / 2)) {
    return std::nullopt;
  }
  const std::string site = loader_of(evidence.current()).fact("site");
  Cause cause = stall_of(
      time, evidence, "waiting in DataLoader.__next__" + (site.empty() ? "" : " (" + site + ")"));
  cause.headline = "Data loading stalls the GPU.";
  describe_loader(cause, evidence);
  return cause;
}

bool sounds_like_input(std::string_view range) {
  const std::string words = "-" + slug(range);
  const auto has = [&](std::string_view start) {
    return words.find(fmt::format("-{}", start)) != std::string::npos;
  };
  constexpr auto of_input =
      std::to_array<std::string_view>({"data", "load", "fetch", "prefetch", "input", "read",
                                       "next-batch", "get-batch", "augment", "preprocess"});
  constexpr auto of_others =
      std::to_array<std::string_view>({"model", "weight", "checkpoint", "parallel"});
  return std::ranges::any_of(of_input, has) && std::ranges::none_of(of_others, has);
}

std::optional<Cause> inferred_stall(const Evidence& evidence) {
  // Idle time that only took the place of work that went is no stall.
  if (evidence.added_time() < evidence.idle().rise() / 2) {
    return std::nullopt;
  }
  const Query on_host = idle_while({IdleCause::os, IdleCause::host});
  const std::string range = evidence.where(on_host);
  const double least = evidence.idle().rise() / 2;
  std::optional<Cause> cause;
  if (const double time = evidence.sum(on_host, range).rise();
      sounds_like_input(range) && time >= least) {
    cause = stall_of(time, evidence, fmt::format("in '{}'", range));
  } else if (range.empty()) {
    const double before_uploads = evidence.sum({subjects::k_gap, {k_gap_before_upload}}).rise();
    const double gaps = evidence.sum({subjects::k_gap, {k_gap_before_upload}, k_count}).after;
    if (before_uploads >= least && gaps >= k_least_stalls) {
      cause = stall_of(before_uploads, evidence,
                       fmt::format("in {} gaps that each end in an upload", count_text(gaps)));
      cause->as_symptom = time_text(before_uploads) + " more of host work before uploads";
    }
  }
  if (cause) {
    cause->headline = "Data loading likely stalls the GPU.";
    cause->next_step = "Prepare the next input on other threads or processes while the GPU works.";
    cause->likely = true;
  }
  return cause;
}

/// Without a GPU there is no idle time, but the wait itself is measured.
std::optional<Cause> stall_on_host(const Evidence& evidence) {
  const Delta waits = evidence.metric("data_wait_time");
  if (waits.rise() == 0) {
    return std::nullopt;
  }
  Cause cause{.headline = "Data loading takes longer.",
              .evidence = {fmt::format("The wait in DataLoader.__next__ went {}.",
                                       from_to(waits, Unit::nanoseconds))},
              .time = evidence.has_gpu() ? 0 : waits.rise(),
              .sets_off = {"host_slowdown"},
              .ranking = Ranking{Ranking::By::host_time}};
  describe_loader(cause, evidence);
  return cause;
}

std::optional<Cause> find_data_loading_stall(const Evidence& evidence) {
  if (evidence.idle().rise() == 0) {
    return stall_on_host(evidence);
  }
  // Where the waits for data are marked, idle time outside them is something else.
  const bool is_marked = !loader_of(evidence.current()).facts.empty() ||
                         evidence.sum(idle_while({IdleCause::data})).after > 0;
  return is_marked ? seen_stall(evidence) : inferred_stall(evidence);
}

}  // namespace

Rule data_loading_stall() {
  return {.name = "data_loading_stall",
          .summary = "The GPU waits for its input",
          .details =
              "With PyTorch the finding gives the call site, the loader's settings that changed, "
              "and how busy its workers are. If they are saturated, add workers or do less for "
              "each sample. If not, look at their start-up and at prefetching. Elsewhere the stall "
              "is inferred from a range with a name such as `data` or `load`, or from recurring "
              "gaps that end in an upload.",
          .metrics = {"data_wait_time"},
          .find = find_data_loading_stall};
}

}  // namespace perfgate::diagnosis

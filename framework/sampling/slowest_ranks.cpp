#include "framework/sampling/slowest_ranks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "framework/base/text.hpp"
#include "framework/sampling/stragglers.hpp"
#include "framework/stats/outliers.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate {
namespace {

/// In each run. Half of all ranks are somewhat behind, so that alone says nothing.
std::vector<double> mean_delays(std::span<const Record> ranks, int runs) {
  std::vector<double> means(runs);
  for (const Record& rank : ranks) {
    std::ranges::transform(
        rank.samples(k_delay), means, means.begin(),
        [&](double own, double sum) { return sum + own / static_cast<double>(ranks.size()); });
  }
  return means;
}

/// Zero for a rank that is behind only by chance, or by too little to matter.
double sure_delay(const Record& rank, std::span<const double> means, std::size_t ranks) {
  const std::span<const double> delays = rank.samples(k_delay);
  const std::span<const double> walls = rank.samples("wall_time");
  if (delays.empty() || walls.empty() ||
      *stats::median(delays) <= k_least_delay * stats::typical(walls)) {
    return 0;
  }
  std::vector<double> leads;
  std::ranges::transform(delays, means, std::back_inserter(leads), std::minus<>());
  return stats::mean(rank.samples(k_is_late)) > 0.5 || is_steady_lead(leads, ranks)
             ? stats::typical(delays)
             : 0;
}

std::string name_seats(const std::vector<Seat>& seats) {
  std::vector<int> ranks;
  for (const Seat& seat : seats) {
    if (seat.rank && (ranks.empty() || ranks.back() != seat.rank)) {
      ranks.push_back(*seat.rank);
    }
  }
  if (seats.size() == 1) {
    return to_string(seats.front());
  }
  return ranks.size() == seats.size()
             ? ranks_text(ranks)
             : fmt::format("{} and {} more", to_string(seats.front()), seats.size() - 1);
}

std::string sentence_on(const SlowestRanks& slowest) {
  const bool is_one = slowest.seats.size() == 1;
  const std::string delay = format_value(slowest.delay, Unit::nanoseconds);
  return fmt::format(
      "The slowest {} {}{}: {}.{}", is_one ? "is" : "are", slowest.who,
      slowest.where.empty() ? "" : " on " + slowest.where,
      slowest.are_awaited ? "the others wait for " + delay : "the others are ahead by " + delay,
      slowest.doing.empty()
          ? ""
          : fmt::format(" {} spends {}.", is_one ? "It" : "The last of them", slowest.doing));
}

}  // namespace

std::optional<SlowestRanks> find_slowest_ranks(const Measurement& measurement) {
  const std::span<const Record> ranks = measurement.all(subjects::k_rank);
  const std::vector<double> means = mean_delays(ranks, measurement.runs);
  std::vector<double> delays;
  for (const Record& rank : ranks) {
    delays.push_back(sure_delay(rank, means, ranks.size()));
  }
  const auto most = std::ranges::max_element(delays);
  if (most == delays.end() || *most == 0) {
    return std::nullopt;
  }
  const Record& last = ranks[most - delays.begin()];
  SlowestRanks slowest{.where = last.fact(k_host),
                       .delay = *most,
                       .doing = last.fact(k_doing),
                       .are_awaited = last.find(k_unmatched) != nullptr};
  std::set<std::string> hosts;
  for (std::size_t place = 0; place < ranks.size(); ++place) {
    if (delays[place] > *most * 2 / 3) {
      slowest.seats.push_back(seat_of(ranks[place].subject));
      hosts.insert(ranks[place].fact(k_host));
    }
  }
  std::ranges::sort(slowest.seats);
  slowest.who = name_seats(slowest.seats);
  if (hosts.size() > 1 && !slowest.where.empty()) {
    slowest.where += " and " + counted(hosts.size() - 1, "more host");
  }
  return slowest;
}

std::vector<std::string> notes_on_ranks(const Measurement& measurement) {
  const std::span<const Record> ranks = measurement.all(subjects::k_rank);
  if (ranks.size() < 2) {
    return {};
  }
  std::vector<std::string> notes;
  if (const std::optional<SlowestRanks> slowest = find_slowest_ranks(measurement)) {
    notes.push_back(sentence_on(*slowest));
  }
  if (const Record* job = measurement.find({subjects::k_job});
      job != nullptr && !job->fact("missing").empty()) {
    notes.push_back(fmt::format("Of the job's {} ranks, there is no trace of {}.",
                                job->fact("size"), job->fact("missing")));
  }
  const Series* waits = find_series(measurement, "nccl_wait_time");
  if (waits != nullptr && !waits->missing.empty() &&
      typical_of(measurement, "nccl_time", {Scope::Kind::slowest_rank}) > 0) {
    notes.push_back(fmt::format("The job's nccl_wait_time is unmeasured: {}.", waits->missing));
  }
  return notes;
}

}  // namespace perfgate

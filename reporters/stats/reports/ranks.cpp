#include "framework/sampling/ranks.hpp"

#include <utility>

#include "framework/metrics/metric.hpp"
#include "framework/model/seat.hpp"
#include "reporters/stats/reports.hpp"

namespace perfgate::tables {
namespace {

Table ranks_table(const View& view) {
  std::vector<Column> columns{{"rank", "rank", Unit::count}, {"device", "its device", Unit::count}};
  for (const std::string_view metric : k_rank_metrics) {
    columns.push_back({std::string(metric), metric, find_metric(metric)->unit});
  }
  Section section{.title = "Ranks"};
  Sample sample;
  sample_ranks(sample, view.events);
  std::map<Seat, Sample::Entry> seats;
  for (const auto& [subject, entry] : sample.subjects) {
    seats[seat_of(subject)] = entry;
  }
  for (auto& [seat, entry] : seats) {
    Row& row = section.rows.emplace_back(Row{number(seat.rank), number(seat.device)});
    for (const std::string_view metric : k_rank_metrics) {
      row.push_back(number(entry.figures[std::string(metric)].value));
    }
  }
  return table_of(std::move(columns), std::move(section));
}

}  // namespace

StatsReport ranks_report() {
  return {.name = "ranks",
          .summary = "The main figures of each rank of a distributed job",
          .supports =
              [](const Trace& trace) {
                return trace.captured.has(Activity::kernels) &&
                       std::ranges::count_if(trace.processes, [](const Process& one) {
                         return one.rank.has_value();
                       }) > 1;
              },
          .remedy = "record torchrun, mpirun or srun with `perfgate profile`",
          .build = ranks_table};
}

}  // namespace perfgate::tables

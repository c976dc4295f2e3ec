#include <fmt/ranges.h>

#include <utility>

#include "framework/metrics/metric.hpp"
#include "framework/sampling/slowest_ranks.hpp"
#include "framework/stats/summary.hpp"
#include "reporters/stats/reports.hpp"

namespace perfgate::tables {

Table ranks_table(const View& view) {
  std::vector<Column> columns{
      {"rank", "rank", Unit::count}, {"device", "its device", Unit::count}, {k_host, k_host}};
  const std::size_t first_figure = columns.size();
  for (const std::string_view metric : k_rank_metrics) {
    columns.push_back({std::string(metric), metric, find_metric(metric)->unit});
    if (metric == "nccl_transfer_time") {
      columns.push_back({k_unmatched, "unmatched", Unit::nanoseconds});
    }
  }
  Measurement run;
  run.add(view.ranks());
  std::map<Seat, const Record*> seats;
  for (const Record& rank : run.all(subjects::k_rank)) {
    seats[seat_of(rank.subject)] = &rank;
  }
  Section section{.title = "Ranks", .note = fmt::to_string(fmt::join(notes_on_ranks(run), " "))};
  for (const auto& [seat, rank] : seats) {
    const std::string host = rank->fact(k_host);
    Row& row = section.rows.emplace_back(
        Row{number(seat.rank), number(seat.device), host.empty() ? Cell() : Cell(host)});
    for (const Column& column : std::span(columns).subspan(first_figure)) {
      row.push_back(number(stats::mean(rank->samples(column.key))));
    }
  }
  return table_of(std::move(columns), std::move(section));
}

}  // namespace perfgate::tables

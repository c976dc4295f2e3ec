#include "framework/sampling/ranks.hpp"

#include <utility>

#include "framework/metrics/metric.hpp"
#include "framework/model/seat.hpp"
#include "reporters/stats/reports.hpp"

namespace perfgate::tables {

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

}  // namespace perfgate::tables

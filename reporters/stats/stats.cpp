#include "reporters/stats/stats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "reporters/document/csv.hpp"
#include "reporters/document/json.hpp"
#include "reporters/stats/table.hpp"
#include "reporters/stats/view.hpp"

namespace perfgate {
namespace {

using Reports = std::vector<const StatsReport*>;

constexpr std::string_view k_every_report = "all";
constexpr std::size_t k_most_stats_rows = 25;

Reports choose_reports(const Trace& trace, const std::vector<std::string>& names) {
  Reports chosen;
  const auto choose = [&](auto wanted) {
    for (const StatsReport& report : all_stats_reports()) {
      if (wanted(report) && std::ranges::find(chosen, &report) == chosen.end()) {
        chosen.push_back(&report);
      }
    }
  };
  choose([&](const StatsReport& report) {
    return names.empty() && report.by_default && report.needs.met_by(trace);
  });
  for (const std::string& name : names) {
    choose([&](const StatsReport& report) {
      return name == k_every_report ? report.needs.met_by(trace) : name == report.name;
    });
  }
  if (chosen.empty()) {
    throw Error("", "the trace recorded nothing to report on", "record with `perfgate profile`");
  }
  for (const StatsReport* report : chosen) {
    if (!report->needs.met_by(trace)) {
      throw Error("", fmt::format("the trace lacks what the report '{}' needs", report->name),
                  std::string(report->needs.remedy));
    }
  }
  return chosen;
}

/// A titled table for each section of `report` that has rows, and for the first in any case.
void add_sections(doc::Blocks& page, std::string_view report, tables::Table table,
                  std::size_t most_rows) {
  for (tables::Section& section : table.sections) {
    auto& [title, note, rows] = section;
    if (rows.empty() && &section != table.sections.data()) {
      continue;
    }
    doc::Group group{doc::Text(title) + (rows.empty() ? ": none" : ""), {doc::Caption{note}}};
    const std::size_t hidden = rows.size() - std::min(rows.size(), most_rows);
    rows.resize(rows.size() - hidden);
    group.blocks.emplace_back(doc::Table{table.columns, std::move(rows)});
    if (hidden > 0) {
      group.blocks.emplace_back(doc::Caption{
          fmt::format("{} not shown; --report {} lists all", counted(hidden, "more row"), report)});
    }
    page.emplace_back(std::move(group));
  }
}

std::string terminal_stats(const tables::View& view, const Reports& reports,
                           const StatsRequest& request) {
  doc::Blocks page;
  if (view.events.open) {
    page.emplace_back(doc::Paragraph{"Window " + doc::code(to_string(request.window)) +
                                     (request.range.empty() ? "" : ", in ranges ") +
                                     doc::code(request.range)});
  }
  for (const StatsReport* report : reports) {
    const bool named = std::ranges::find(request.reports, report->name) != request.reports.end();
    add_sections(page, report->name, report->build(view),
                 named ? std::numeric_limits<std::size_t>::max() : k_most_stats_rows);
  }
  return to_terminal(page, request.colour);
}

doc::Table all_rows(tables::Table table) {
  doc::Table whole{std::move(table.columns)};
  for (tables::Section& section : table.sections) {
    whole.rows = tables::joined(std::move(whole.rows), std::move(section.rows));
  }
  return whole;
}

std::string csv_stats(const tables::View& view, const Reports& reports) {
  std::string result;
  if (reports.size() == 1) {
    append_csv(result, all_rows(reports.front()->build(view)));
    return result;
  }
  for (const StatsReport* report : reports) {
    result.append(report->name).append(doc::k_csv_line_end);
    append_csv(result, all_rows(report->build(view)));
    result.append(doc::k_csv_line_end);
  }
  return result;
}

doc::Table losses_table(const Trace& trace) {
  doc::Table table{.columns = {{"cause"}, {"remedy"}}};
  for (const Problem& loss : trace.losses) {
    table.rows.push_back({tables::text(loss.cause), tables::text(loss.remedy)});
  }
  return table;
}

std::string json_stats(const tables::View& view, const Reports& reports) {
  std::string result = "{\n  \"schema\": 1";
  const auto add = [&](std::string_view key, const doc::Table& table, doc::JsonShape shape) {
    result += fmt::format(",\n  \"{}\": ", key);
    append_json(result, table, shape);
  };
  if (!view.trace().losses.empty()) {
    add("losses", losses_table(view.trace()), doc::JsonShape::rows);
  }
  for (const StatsReport* report : reports) {
    tables::Table table = report->build(view);
    const auto shape = table.is_mapping ? doc::JsonShape::mapping : doc::JsonShape::rows;
    add(report->name, all_rows(std::move(table)), shape);
  }
  result += "\n}\n";
  return result;
}

}  // namespace

void check_report_names(std::span<const std::string> names) {
  std::vector<std::string_view> known;
  for (const StatsReport& report : all_stats_reports()) {
    known.push_back(report.name);
  }
  known.push_back(k_every_report);
  for (const std::string& name : names) {
    if (std::ranges::find(known, name) == known.end()) {
      throw Error("", fmt::format("unknown report '{}'", name), suggest(name, known));
    }
  }
}

std::string render_stats(const Trace& trace, const StatsRequest& request) {
  check_report_names(request.reports);
  const Reports reports = choose_reports(trace, request.reports);
  const tables::View view = tables::select_view(trace, request.window, request.range);
  switch (request.format) {
    case StatsFormat::csv: return csv_stats(view, reports);
    case StatsFormat::json: return json_stats(view, reports);
    case StatsFormat::table: break;
  }
  return terminal_stats(view, reports, request);
}

}  // namespace perfgate

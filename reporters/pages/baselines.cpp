#include "reporters/pages/baselines.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/base/text.hpp"
#include "reporters/check_text.hpp"
#include "reporters/sections/sections.hpp"
#include "reporters/wording.hpp"

namespace perfgate::doc {
namespace {

/// A workload that was measured and not judged: `figures`, between its causes and its notes.
Group measured_group(const WorkloadReport& summary, Block figures) {
  Group group{.title = code(summary.suite + "/" + summary.name),
              .context = workload_context(summary)};
  for (const auto write : {findings_section, differences_section, problem_section}) {
    append(group.blocks, write({summary}));
  }
  group.blocks.push_back(std::move(figures));
  for (const auto write : {kernels_section, notes_section}) {
    append(group.blocks, write({summary}));
  }
  return group;
}

Block blessed_figures(const WorkloadReport& summary) {
  if (summary.checks.empty() && !summary.problem) {
    return Caption{"no figure changed beyond its noise"};
  }
  const Column figures = figure_column("");
  Table table{{text_column(""), {.unit = Unit::number, .arrow = true}, figures, figures}};
  std::vector<const Check*> checks;
  checks.reserve(summary.checks.size());
  for (const Check& check : summary.checks) {
    checks.push_back(&check);
  }
  const std::size_t room =
      k_most_listed_checks + std::ranges::count_if(summary.checks, is_of_whole);
  if (checks.size() > room) {
    sort_by_move(checks);
    checks.resize(room);
  }
  for (const Check* check : checks) {
    const CheckText text = check_text(*check);
    table.rows.push_back({code(check_name(*check)), text.baseline, text.current, text.change});
  }
  if (const std::size_t rest = summary.checks.size() - checks.size(); rest > 0) {
    table.rows.push_back(
        {Text("and " + counted(rest, "more figure"), Tone::faint), Text(), Text(), Text()});
  }
  return table;
}

std::string plain_amount(double amount, const Resolution& resolution) {
  return format_allowance({amount, resolution.suggested.relative}, resolution.check.unit);
}

std::string suggestion(const Allowance& allowance, const Resolution& resolution) {
  const auto [amount, relative] = allowance;
  if (relative || amount == 0) {
    return fmt::format("{:g}%", amount * 100);
  }
  return resolution.check.unit == Unit::fraction ? fmt::format("{:g}pp", amount * 100)
                                                 : plain_amount(amount, resolution);
}

Table resolutions_table(const std::vector<Resolution>& resolutions) {
  Table table{{text_column("check"), figure_column("typical"), figure_column("noise"),
               figure_column("detects"), figure_column("elsewhere"), figure_column("use"),
               figure_column("paired"), text_column("limit now"), text_column("")}};
  for (const Resolution& resolution : resolutions) {
    const CheckText text = check_text(resolution.check);
    const std::optional<Allowance>& in_turns = resolution.suggested_in_turns;
    const auto or_else = [&](double amount, const char* zero) {
      return amount == 0 ? zero : plain_amount(amount, resolution);
    };
    table.rows.push_back(
        {code(check_name(resolution.check)), text.current, or_else(resolution.noise, "none"),
         or_else(resolution.detects, "any"), or_else(resolution.detects_elsewhere, "any"),
         Text(suggestion(resolution.suggested, resolution), Tone::strong),
         Text(in_turns ? suggestion(*in_turns, resolution) : "", Tone::strong), text.limits,
         Text(resolution.too_tight ? "too tight" : "", Tone::warning)});
  }
  return table;
}

}  // namespace

Blocks blessing_page(std::span<const Blessing> blessings) {
  Blocks page;
  for (const auto& [file, summary] : blessings) {
    Group group = measured_group(summary, blessed_figures(summary));
    group.status = summary.problem ? "not blessed" : "blessed";
    group.tone = summary.problem ? Tone::bad : Tone::good;
    if (!file.empty()) {
      group.blocks.emplace(group.blocks.begin(),
                           Caption{(summary.baseline ? "replaced " : "created ") + code(file)});
    }
    page.emplace_back(std::move(group));
  }
  return page;
}

Blocks calibration_page(std::span<const Calibration> calibrations) {
  Blocks page;
  bool has_table = false;
  for (const auto& [summary, resolutions] : calibrations) {
    page.emplace_back(measured_group(summary, resolutions_table(resolutions)));
    has_table = has_table || !resolutions.empty();
  }
  if (has_table) {
    page.emplace_back(
        List{{{"noise", "the standard deviation between runs"},
              {"detects", "the smallest change that a gate tells from noise 19 times in 20"},
              {"elsewhere", "the same, when the baseline is from another machine"},
              {"use", "a limit that unchanged code passes in few runs"},
              {"paired", "the same under --against, where the sides can take turns by steps"}}});
  }
  return page;
}

}  // namespace perfgate::doc

#pragma once

#include <array>
#include <string_view>

#include "framework/model/report.hpp"
#include "reporters/document/document.hpp"
#include "reporters/source_links.hpp"

/// The sections of a workload's report. A new one is a source file, a function here and an entry in
/// `k_sections`, and is then in every format.
namespace perfgate::doc {

/// A terminal and a comment have room for the main things, and a browser for all.
enum class Detail { brief, full };

/// What a section is written about.
struct Topic {
  const WorkloadReport& workload;
  /// Whether an inconclusive check fails the gate.
  bool strict = false;
  Detail detail = Detail::brief;
  SourceLinks links;
};

/// Of more checks than this, only those that need a look get a row, and the rest are counted.
inline constexpr std::size_t k_most_listed_checks = 24;

/// Each shows nothing if the workload has nothing for it.
Blocks findings_section(const Topic& topic);
Blocks differences_section(const Topic& topic);
Blocks problem_section(const Topic& topic);
Blocks window_section(const Topic& topic);
Blocks checks_section(const Topic& topic);
Blocks trends_section(const Topic& topic);
Blocks step_times_section(const Topic& topic);
Blocks stacks_section(const Topic& topic);
Blocks kernels_section(const Topic& topic);
Blocks idle_section(const Topic& topic);
Blocks ranks_section(const Topic& topic);
Blocks notes_section(const Topic& topic);
Blocks timeline_section(const Topic& topic);

struct ReportSection {
  Blocks (*write)(const Topic&);
  /// The most that any of its blocks matters. A comment folds a detail away.
  Importance importance;
  /// Its heading in a browser, which shows first the sections that have none.
  std::string_view title;
};

/// In the order shown.
inline constexpr auto k_sections = std::to_array<ReportSection>({
    {findings_section, Importance::cause},
    {differences_section, Importance::cause},
    {problem_section, Importance::cause},
    {window_section, Importance::evidence},
    {checks_section, Importance::check, "Checks"},
    {trends_section, Importance::evidence, "History"},
    {step_times_section, Importance::evidence, "Step time"},
    {stacks_section, Importance::detail, "Time by source line"},
    {kernels_section, Importance::evidence, "Kernels"},
    {idle_section, Importance::detail, "GPU idle time"},
    {ranks_section, Importance::detail, "Ranks and devices"},
    {notes_section, Importance::note},
    {timeline_section, Importance::detail, "Timeline"},
});

}  // namespace perfgate::doc

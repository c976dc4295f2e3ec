#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "framework/base/text.hpp"
#include "tests/support/example_report.hpp"

namespace perfgate::test {

/// A check of kernel time with made-up figures and `verdict`.
inline Check check_with(Verdict verdict) {
  return relative_check("kernel_time", Unit::nanoseconds, verdict, 1.2e6, 1.34e6, 0.018, 0.05);
}

inline Check report_only(Check check) {
  check.budget.gate = false;
  return check;
}

/// A report whose one workload, "train/mnist", has `check` alone.
inline Report report_of(const Check& check) {
  return report_with({workload_with("mnist", {check})});
}

/// A sync that is new at train/log.py:41, and a lesser one in a library.
inline Finding located_finding() {
  const Site item{{"train/log.py", 41, "record_loss", "total += loss.item()", false, true},
                  "",
                  "aten::item",
                  31e6,
                  0.94,
                  "calls .item() in each step: 31 ms, 94% of the slowdown"};
  Site clip{{"torch/nn/utils/clip_grad.py", 7, "clip", "", true}};
  clip.summary = "waits for the GPU: 1 ms";
  clip.callers = {{"train/main.py", 12, "step", "clip(model)"}};
  return {.rule = "added_sync",
          .summary = "The host waits more. Syncs went from 1 to 9. Keep the sum on the GPU.",
          .headline = "The host waits more.",
          .evidence = {"Syncs went from 1 to 9."},
          .next_step = "Keep the sum on the GPU.",
          .sites = {item, clip}};
}

/// A regression with that finding, at a commit without further edits.
inline Report located_report() {
  Report report = report_of(check_with(Verdict::regressed));
  report.revision.dirty = false;
  report.workloads[0].findings = {located_finding()};
  return report;
}

/// The checks of one budget on `count` benchmarks. The last `slow` regressed, each more than the
/// one before.
inline std::vector<Check> many_cases(int count, int slow) {
  std::vector<Check> checks;
  for (int i = 0; i < count; ++i) {
    const bool is_slow = i >= count - slow;
    Check& check = checks.emplace_back(relative_check(
        "kernel_time", Unit::nanoseconds, is_slow ? Verdict::regressed : Verdict::passed, 1e4,
        is_slow ? 2e4 + i : 1e4, 0.01, 0.05));
    check.budget.scope = {Scope::Kind::benchmark, "case[" + std::to_string(i) + "]"};
    check.budget.place = {"suites/train.toml", 9, 1};
  }
  return checks;
}

/// Texts that would act in a terminal, in a GitHub job's log, in Markdown or in XML.
inline std::vector<std::string> awkward_texts() {
  return {"::error::x",
          " \u00a0::error::x",
          "a\n::error::x\r::error::y",
          std::string(83, 'a') + " ::error::x",
          "##[error]x ##\x1b[0m[error]y",
          "\x1b[31mred\x1b]0;title\x07",
          "/close\n/merge",
          "a|b\\|c `d` ``` *e* [f](g) $h$ :tada: @name #12 www.example.com",
          "</code></summary></details><script>x</script> ]]> &amp; \"",
          std::string("\xff\xc3 \0 \xef\xbf\xbf", 8)};
}

/// The example report with `text` in every field that can hold foreign text.
inline Report report_full_of(const std::string& text) {
  Report report = example_report();
  report.revision.commit = text;
  for (WorkloadReport& workload : report.workloads) {
    workload.suite.clear();
    workload.name = workload.gpu = workload.environment.gpu = text;
    workload.baseline = BaselineInfo{text, {text}, text, text, 3};
    const SourceLine line{text, 0, text, text};
    const Site site{line, text, text, 1, 1, text, line, line, {line}};
    workload.findings = {{text, text}, {text, text, text, {text}, text, 1, false, {}, {site}}};
    workload.why_no_origins = text;
    workload.idle = {{IdleCause::host, text, 1, 9}};
    workload.differences = {{text, text, text}};
    workload.notes = {text};
    workload.kernels =
        KernelDiff{.changes = {{KernelChange::Kind::slower, text, text, 1, 2, 1, 1}}};
    if (workload.problem) {
      workload.problem = Problem{text, text, text, text};
    }
    for (Check& check : workload.checks) {
      check.note = check.budget.metric = check.budget.scope.pattern = text;
    }
  }
  return report;
}

/// Whether a terminal and a GitHub runner would only show `output`.
inline bool only_shows(const std::string& output) {
  const std::string plain_spaces = replace_all(output, "\u00a0", " ");
  for (const std::string_view line : split(plain_spaces, '\n')) {
    if (trim(line).starts_with("::") || line.find("##[") != std::string_view::npos) {
      return false;
    }
  }
  return printable(output) == output;
}

}  // namespace perfgate::test

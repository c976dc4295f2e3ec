#include "framework/suite/starter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "framework/base/text.hpp"
#include "framework/base/workflow_commands.hpp"
#include "framework/gate/default_budgets.hpp"
#include "framework/metrics/metric.hpp"
#include "framework/sampling/sample_window.hpp"
#include "framework/trace/steps.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {
namespace {

using namespace std::chrono_literals;

/// The names of more ranges than this are not tried as windows.
constexpr std::size_t k_window_candidates = 8;
/// Fewer steps than this, after those skipped, are not what a program is for.
constexpr std::size_t k_enough_steps = 5;

/// A TOML string in which no variable expands.
std::string literal(std::string_view text) {
  std::string escaped;
  for (const char byte : replace_all(text, "${", "$${")) {
    if (static_cast<unsigned char>(byte) < ' ') {
      escaped += fmt::format("\\u{:04x}", byte);
    } else {
      escaped.append(byte == '"' || byte == '\\' ? "\\" : "").push_back(byte);
    }
  }
  return inert_literal('"' + escaped + '"', LiteralSyntax::toml);
}

/// After the script where there is one: "train" for `python3 -u train.py`.
std::string name_for(const std::vector<std::string>& command) {
  const auto script = std::ranges::find_if(command, [](const std::string& word) {
    return !word.starts_with('-') && (word.ends_with(".py") || word.ends_with(".sh"));
  });
  const std::string name =
      slug(Path(script != command.end() ? *script : command.front()).stem().string());
  return name.empty() ? "workload" : name.substr(0, 40);
}

double value_in(const TraceView& view, std::string_view metric) {
  return find_metric(metric)->measure(view).value_or(0);
}

/// What the program marks as its work, if that is at least half of it: set-up is noisier.
Window window_for(const Trace& trace, bool on_gpu) {
  std::map<std::string_view, Nanos> lengths;
  for (const Span& range : spans_of(trace, SpanKind::range)) {
    lengths[trace.names[range.name]] += range.time.duration();
  }
  std::vector<std::pair<std::string_view, Nanos>> longest(lengths.begin(), lengths.end());
  std::ranges::stable_sort(longest, std::greater<>(),
                           [](const auto& entry) { return entry.second; });
  longest.resize(std::min(longest.size(), k_window_candidates));

  if (const auto marked = select_window(trace, {Window::Kind::profiler});
      marked && marked->has_gpu_work()) {
    return {Window::Kind::profiler};
  }
  if (const Window steps{Window::Kind::steps};
      step_count(trace) >= k_enough_steps + steps.skip_steps &&
      select_window(trace, steps)->has_gpu_work() == on_gpu) {
    return steps;
  }
  const char* work = on_gpu ? "gpu_busy_time" : "wall_time";
  const double whole = value_in(*select_window(trace, {}), work);
  for (const auto& [name, length] : longest) {
    const Window window{Window::Kind::nvtx, std::string(name)};
    if (!name.empty() && trim(name) == name && printable(name) == name &&
        name.find("${") == std::string::npos &&
        value_in(*select_window(trace, window), work) >= whole / 2) {
      return window;
    }
  }
  return {};
}

/// An allowance as a suite spells it.
std::string spelled(const Allowance& allowance, Unit unit) {
  if (allowance.relative || unit == Unit::fraction) {
    return fmt::format("\"{:g}{}\"", 100 * allowance.amount, allowance.relative ? "%" : "pp");
  }
  return unit == Unit::count ? fmt::format("{:.0f}", allowance.amount)
                             : fmt::format("\"{}\"", format_value(allowance.amount, unit));
}

/// What a time moves by however short it is: a timer's ticks, or the start of a process.
double jitter_of(std::string_view metric, const Window& window) {
  if (metric == "wall_time") {
    return window == Window{} ? 20e6 : 200e3;
  }
  return metric == "kernel_time" ? 20e3 : 0;
}

/// The defaults, written out at their size for this workload.
std::string budgets_for(const Trace& trace, const Window& window, bool on_gpu) {
  Measurement measurement;
  measurement.add(sample_metrics(*select_window(trace, window), {}));
  std::erase_if(measurement[subject_of(Scope{})].figures, [&](const auto& figure) {
    return !on_gpu && !find_metric(figure.first)->available_from(Source::host);
  });
  std::string text;
  for (const Budget& budget : default_budgets(nullptr, measurement)) {
    const double value = samples_of(measurement, budget.metric).front();
    const double jitter = jitter_of(budget.metric, window);
    Allowance allowance = budget.max_increase.value();
    if (allowance.relative && allowance.amount * value < jitter) {
      allowance = {.amount = jitter, .relative = false};
    }
    const Unit unit = find_metric(budget.metric)->unit;
    text += fmt::format(
        "{:<50}# {} in this run\n",
        fmt::format("{} = {{ max_increase = {} }} ", budget.metric, spelled(allowance, unit)),
        format_value(value, unit));
  }
  return text;
}

}  // namespace

std::string starter_suite(const std::vector<std::string>& command, const Path& cwd,
                          const Trace& trace) {
  const bool on_gpu = select_window(trace, {})->has_gpu_work();
  const Window window = window_for(trace, on_gpu);
  const Nanos duration = trace.usage.lifetime.duration();
  std::vector<std::string> words(command.size());
  std::ranges::transform(command, words.begin(), literal);

  std::string text = fmt::format("[[workload]]\nname = {}\ncommand = [{}]\n",
                                 literal(name_for(command)), fmt::join(words, ", "));
  if (cwd != ".") {
    text += fmt::format("cwd = {}\n", literal(cwd.string()));
  }
  if (!on_gpu) {
    text +=
        "# No GPU work was seen. Remove this line if there should be some.\nsource = \"host\"\n";
  }
  text += window == Window{} ? "# Start-up is measured too. To leave it out, put an NVTX range "
                               "around the work:\n# window = \"nvtx:measure\"\n"
                             : fmt::format("# Only work inside this window counts.\nwindow = {}\n",
                                           literal(to_string(window)));
  text += fmt::format(
      "# One run took {}. A gate stops as soon as it can decide.\n"
      "runs = {{ min = 3, max = {} }}\nwarmup = 1\ntimeout = \"{}min\"\n",
      format_duration(duration), duration > 30s ? 8 : 15,
      std::chrono::ceil<std::chrono::minutes>(5 * duration).count() + 1);
  return text +
         "\n# 'perfgate calibrate' measures how tight these can be; 'perfgate list' has more "
         "metrics.\n[workload.budgets]\n" +
         budgets_for(trace, window, on_gpu);
}

}  // namespace perfgate

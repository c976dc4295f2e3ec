#include "framework/formats/summary_file.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <charconv>
#include <cmath>
#include <iterator>

#include "framework/base/text.hpp"
#include "framework/formats/trace_limits.hpp"
#include "framework/formats/versions.hpp"

namespace perfgate {
namespace {

constexpr std::string_view k_summary_mark = "perfgate-history";

// Flags are letters in one field.
constexpr std::string_view k_doubted_flag = "d";
constexpr std::string_view k_gate_flag = "g";
constexpr std::string_view k_each_flag = "e";
constexpr std::string_view k_over_flag = "o";

std::string_view flag_if(bool is_set, std::string_view flag) {
  return is_set ? flag : "";
}

std::string text_field(std::string_view text) {
  return replace_all(replace_all(replace_all(text, "\\", "\\\\"), "\t", "\\t"), "\n", "\\n");
}

/// Counts keep all their digits.
std::string number_field(std::optional<double> value) {
  if (!value) {
    return "";
  }
  return *value == std::round(*value) ? fmt::to_string(*value) : fmt::format("{:.8g}", *value);
}

std::string allowance_field(const std::optional<Allowance>& allowance) {
  return allowance ? fmt::format("{}{}", allowance->relative ? "*" : "+", allowance->amount) : "";
}

/// Hands out the fields of one line in turn. Beyond its end they are empty.
class LineFields {
 public:
  explicit LineFields(std::string_view line) : rest_(line) {}

  std::string_view word() {
    const std::string_view field = rest_.substr(0, rest_.find('\t'));
    rest_.remove_prefix(std::min(rest_.size(), field.size() + 1));
    return field;
  }

  std::string text() {
    const std::string_view field = word();
    if (field.find('\\') == std::string_view::npos) {
      return std::string(field);
    }
    std::string plain;
    for (std::size_t i = 0; i < field.size(); ++i) {
      const bool is_escape = field[i] == '\\' && i + 1 < field.size();
      const char letter = field[i += is_escape ? 1 : 0];
      const char control = letter == 't' ? '\t' : '\n';
      plain += is_escape && letter != '\\' ? control : letter;
    }
    return plain;
  }

  double number() { return number_in(word()); }

  std::optional<double> limit() {
    const std::string_view field = word();
    return field.empty() ? std::nullopt : std::optional(number_in(field));
  }

  std::optional<Allowance> allowance() {
    const std::string_view field = word();
    return field.empty() ? std::nullopt
                         : std::optional(Allowance{number_in(field.substr(1)), field[0] == '*'});
  }

 private:
  static double number_in(std::string_view field) {
    double value = 0;
    const auto [end, error] = std::from_chars(field.begin(), field.end(), value);
    if (error != std::errc() || end != field.end() || !(std::abs(value) <= k_largest_figure)) {
      throw Error("", "a figure is no number within the limits");
    }
    return value;
  }

  std::string_view rest_;
};

WorkloadSummary read_workload_line(LineFields fields) {
  WorkloadSummary summary{fields.text(), fields.text(), fields.text()};
  summary.run = {fields.text(), fields.text(), fields.text(),
                 parse_digits<int>(fields.word()).value_or(0),
                 fields.word().find(k_doubted_flag) != std::string_view::npos};
  return summary;
}

void read_figure_line(LineFields fields, WorkloadSummary& workload) {
  std::string metric = fields.text();
  std::optional<Scope> scope = parse_scope(fields.text());
  // A later perfgate may know more kinds of scope.
  if (!scope) {
    return;
  }
  FigureSummary& figure = workload.figures.emplace_back(
      FigureSummary{{std::move(metric), std::move(*scope)}, fields.number(), fields.number()});
  const std::string_view flags = fields.word();
  const auto has = [&](std::string_view flag) {
    return flags.find(flag) != std::string_view::npos;
  };
  figure.over_budget = has(k_over_flag);
  Budget& budget = figure.budget;
  budget.gate = has(k_gate_flag);
  budget.each = has(k_each_flag);
  budget.max_increase = fields.allowance();
  budget.max_decrease = fields.allowance();
  budget.max = fields.limit();
  budget.min = fields.limit();
}

RunSummary read_summary_lines(std::string_view text) {
  RunSummary summary;
  for (const std::string_view line : split(text, '\n')) {
    LineFields fields(line);
    const std::string_view kind = fields.word();
    if (kind == "figure" && !summary.workloads.empty()) {
      read_figure_line(fields, summary.workloads.back());
    } else if (kind == "workload") {
      summary.workloads.push_back(read_workload_line(fields));
    } else if (kind == "commit") {
      summary.commit = fields.word();
    }
  }
  return summary;
}

}  // namespace

std::string format_summary(const RunSummary& summary) {
  std::string text =
      fmt::format("{}\t{}\ncommit\t{}\n", k_summary_mark, k_summary_version, summary.commit);
  const auto add_line = [&](std::string line) {
    text.append(line.erase(line.find_last_not_of('\t') + 1)).append("\n");
  };
  for (const auto& [suite, workload, gpu, run, figures] : summary.workloads) {
    add_line(fmt::format("workload\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}", text_field(suite),
                         text_field(workload), text_field(gpu), text_field(run.date),
                         text_field(run.machine), text_field(run.baseline), run.steps,
                         flag_if(run.doubted, k_doubted_flag)));
    for (const auto& [budget, value, error, over_budget] : figures) {
      add_line(fmt::format("figure\t{}\t{}\t{}\t{:.3g}\t{}{}{}\t{}\t{}\t{}\t{}",
                           text_field(budget.metric), text_field(to_string(budget.scope)),
                           number_field(value), error, flag_if(budget.gate, k_gate_flag),
                           flag_if(budget.each, k_each_flag), flag_if(over_budget, k_over_flag),
                           allowance_field(budget.max_increase),
                           allowance_field(budget.max_decrease), number_field(budget.max),
                           number_field(budget.min)));
    }
  }
  return text;
}

std::string checksum_of(std::string_view text) {
  return fmt::format("{:08x}",
                     crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size()));
}

RunSummary parse_summary(std::string_view text, std::string_view checksum, const Path& file) {
  try {
    if (checksum_of(text) != checksum) {
      throw Error("", "it does not have the checksum in its name");
    }
    LineFields first(text.substr(0, text.find('\n')));
    if (first.word() != k_summary_mark) {
      throw Error("", "it does not start as one");
    }
    check_version(file, "record", parse_digits<std::uint64_t>(first.word()).value_or(0),
                  k_summary_version);
    return read_summary_lines(text);
  } catch (const Error& error) {
    if (!error.place().empty()) {
      throw;
    }
    throw Error(file.string(), "this record is damaged: " + error.cause(),
                "restore the file, or remove it");
  }
}

}  // namespace perfgate

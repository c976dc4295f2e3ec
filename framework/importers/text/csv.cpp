#include "framework/importers/text/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/formats/trace_limits.hpp"

namespace perfgate {
namespace {

/// Whether `field` starts like "1.500", in which `mark` may as well separate thousands.
bool may_be_grouped(std::string_view field, char mark) {
  constexpr std::string_view digits = "0123456789";
  const std::size_t at = field.find_first_not_of(digits);
  return at >= 1 && at <= 3 && field[0] != '0' && field[at] == mark &&
         std::min(field.find_first_not_of(digits, at + 1), field.size()) == at + 4;
}

}  // namespace

void for_each_line(const Path& path, std::string_view text, std::string_view remedy,
                   const std::function<void(std::string_view)>& visit) {
  const char ending = text.find('\n') == std::string_view::npos ? '\r' : '\n';
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find(ending));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.find_first_not_of(",;\t\" \r") == std::string_view::npos) {
      continue;
    }
    try {
      visit(line.substr(0, line.find_last_not_of('\r') + 1));
    } catch (const Error& error) {
      throw Error(fmt::format("{}:{}", path.string(), number), error.cause(),
                  error.hint().empty() ? std::string(remedy) : error.hint());
    }
  }
}

std::optional<std::vector<std::string>> csv_fields(std::string_view line, char separator) {
  std::vector<std::string> fields(1);
  bool quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == separator && !quoted) {
      fields.emplace_back();
    } else if (line[i] != '"') {
      fields.back() += line[i];
    } else if (quoted && line.substr(i + 1).starts_with('"')) {
      fields.back() += line[++i];
    } else {
      quoted = !quoted;
    }
  }
  for (std::string& field : fields) {
    field = trim(field);
  }
  return quoted ? std::nullopt : std::optional(std::move(fields));
}

std::string heading_key(std::string_view heading) {
  std::string key = lower_case(heading);
  std::erase_if(key, [](char c) { return c == ' ' || c == '_'; });
  return key;
}

CsvTable::CsvTable(std::vector<std::string> headings, char separator)
    : headings_(std::move(headings)), separator_(separator) {
  while (!headings_.empty() && headings_.back().empty()) {
    headings_.pop_back();
  }
  for (std::size_t column = 0; column < headings_.size(); ++column) {
    columns_.emplace(heading_key(headings_[column]), column);
  }
}

std::optional<CsvTable> CsvTable::headed_by(std::string_view line,
                                            bool (*is_wanted)(const CsvTable&)) {
  for (const char separator : {',', ';', '\t'}) {
    if (auto headings = csv_fields(line, separator)) {
      if (CsvTable table(*std::move(headings), separator); is_wanted(table)) {
        return table;
      }
    }
  }
  return std::nullopt;
}

bool CsvTable::has(std::string_view heading) const {
  return columns_.contains(heading_key(heading));
}

bool CsvTable::try_row(std::string_view line, std::string_view last) {
  row_ = csv_fields(line, separator_).value_or(std::vector<std::string>());
  const auto last_column = last.empty() ? columns_.end() : columns_.find(heading_key(last));
  if (row_.size() < (last_column == columns_.end() ? headings_.size() : last_column->second + 1)) {
    return false;
  }
  row_.resize(std::max(row_.size(), headings_.size()));
  return std::all_of(row_.begin() + std::ssize(headings_), row_.end(),
                     std::mem_fn(&std::string::empty));
}

void CsvTable::read_row(std::string_view line, std::string_view last) {
  if (!try_row(line, last)) {
    throw Error("", row_.size() > headings_.size() ? "this row has more fields than the header"
                                                   : "this row is cut short");
  }
}

const std::string& CsvTable::text(std::string_view heading) const {
  static const std::string none;
  const auto column = columns_.find(heading_key(heading));
  return column == columns_.end() ? none : row_.at(column->second);
}

std::pair<double, std::string> CsvTable::measure(std::string_view heading) const {
  // Where the decimal mark is a comma, spreadsheets separate fields with semicolons.
  refuse_grouping(heading, separator_ == ';' ? '.' : ',');
  const std::string field =
      separator_ == ',' ? text(heading) : replace_all(text(heading), ",", ".");
  const char* const end = field.data() + field.size();
  double value = 0;
  const auto [rest, status] = std::from_chars(field.data(), end, value);
  if (status != std::errc{} || !(std::abs(value) <= k_largest_figure)) {
    reject(heading);
  }
  return {value, std::string(trim({rest, end}))};
}

double CsvTable::number(std::string_view heading, double most) const {
  const auto [value, rest] = measure(heading);
  if (!rest.empty() || value < 0 || value > most) {
    reject(heading);
  }
  return value;
}

std::uint64_t CsvTable::count(std::string_view heading, double most) const {
  refuse_grouping(heading, '.');
  refuse_grouping(heading, ',');
  const double value = number(heading, most);
  if (value != std::floor(value)) {
    reject(heading);
  }
  return static_cast<std::uint64_t>(value);
}

void CsvTable::refuse_grouping(std::string_view heading, char mark) const {
  if (may_be_grouped(text(heading), mark)) {
    throw Error(
        "", fmt::format("the '{}' in '{}' under '{}' is ambiguous", mark, text(heading), heading),
        "use the file as nvprof wrote it, or save it without separators of thousands");
  }
}

void CsvTable::reject(std::string_view heading) const {
  throw Error("", fmt::format("'{}' under '{}' is not a valid number", text(heading), heading));
}

}  // namespace perfgate

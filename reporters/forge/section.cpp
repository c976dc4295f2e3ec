#include "reporters/forge/section.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <tuple>

#include "framework/base/error.hpp"
#include "framework/base/names.hpp"
#include "framework/base/text.hpp"
#include "framework/formats/json.hpp"

namespace perfgate::forge {
namespace {

constexpr EnumNames<Result, 6> k_result_names{
    {"skipped", "reported", "passed", "doubtful", "undecided", "failed"}};

/// No text of a report starts a line of Markdown with `<`, so none can pose as these.
constexpr std::string_view k_section_start = "\n<!-- perfgate section ";
constexpr std::string_view k_section_end = "\n<!-- perfgate end -->";
constexpr std::string_view k_hidden_end = " -->\n";

std::string hidden_fields(const Section& section) {
  const Json fields{{"gate", section.gate},
                    {"suite", section.suite},
                    {"gpu", section.gpu},
                    {"run", std::to_string(section.order.run)},
                    {"attempt", std::to_string(section.order.attempt)},
                    {"commit", section.commit},
                    {"result", k_result_names.of(section.result)},
                    {"summary", section.summary},
                    {"stand_in", section.is_stand_in}};
  // These could end an HTML comment, or be found by a forge that searches the raw text.
  std::string text = replace_all(fields.dump(), "--", "-\\u002d");
  for (const char c : std::string_view("<>@#`")) {
    text = replace_all(text, {&c, 1}, fmt::format("\\u{:04x}", static_cast<int>(c)));
  }
  return text;
}

std::optional<Section> read_section(std::string_view hidden, std::string_view body) {
  try {
    const Json document = parse_json(hidden);
    const JsonField fields(document);
    const auto number = [&](const char* key) {
      return parse_digits<std::uint64_t>(fields[key].text()).value_or(0);
    };
    return Section{.gate = fields["gate"].text(),
                   .suite = fields["suite"].text(),
                   .gpu = fields["gpu"].text(),
                   .order = {number("run"), number("attempt")},
                   .commit = fields["commit"].text(),
                   .result = k_result_names.find(fields["result"].text()).value_or(Result::failed),
                   .summary = fields["summary"].text(),
                   .is_stand_in = fields["stand_in"].flag(),
                   .body = std::string(trim(body)) + "\n"};
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// `other` is not newer than `section`.
bool replaces(const Section& section, const Section& other) {
  return section.gate == other.gate && section.suite == other.suite &&
         (section.gpu == other.gpu || (other.is_stand_in && other.order < section.order) ||
          (section.is_stand_in && other.commit != section.commit));
}

}  // namespace

bool has_marker(std::string_view comment) {
  return comment.starts_with("<!-- perfgate ");
}

std::string wrapped(const Section& section, std::string_view body) {
  return fmt::format("{}{}{}\n{}{}\n", k_section_start, hidden_fields(section), k_hidden_end, body,
                     k_section_end);
}

std::vector<Section> sections_in(std::string_view comment) {
  // A browser saves an edit with these.
  const std::string text = replace_all(comment, "\r\n", "\n");
  std::vector<Section> sections;
  for (std::size_t start = text.find(k_section_start); start != std::string::npos;) {
    const std::size_t fields = start + k_section_start.size();
    start = text.find(k_section_start, fields);
    std::string_view own = std::string_view(text).substr(fields, start - fields);
    own = own.substr(0, own.find(k_section_end));
    if (const std::size_t end = own.find(k_hidden_end); end != std::string_view::npos) {
      if (auto section = read_section(own.substr(0, end), own.substr(end + k_hidden_end.size()))) {
        sections.push_back(*std::move(section));
      }
    }
  }
  return sections;
}

std::vector<Section> surviving(std::vector<Section> sections) {
  std::ranges::stable_sort(sections, std::greater(), &Section::order);
  std::vector<std::string> commits;
  std::vector<Section> kept;
  for (Section& section : sections) {
    // One commit back, the job may be about to post again. Further back, it is likely gone.
    if (commits.size() < 2 && std::ranges::count(commits, section.commit) == 0) {
      commits.push_back(section.commit);
    }
    if (std::ranges::count(commits, section.commit) > 0 &&
        std::ranges::none_of(kept,
                             [&](const Section& newer) { return replaces(newer, section); })) {
      kept.push_back(std::move(section));
    }
  }
  return kept;
}

bool holds(const std::vector<Section>& sections, const Section& section) {
  return std::ranges::any_of(sections, [&](const Section& other) {
    return std::tie(other.gate, other.suite, other.gpu, other.order) ==
           std::tie(section.gate, section.suite, section.gpu, section.order);
  });
}

}  // namespace perfgate::forge

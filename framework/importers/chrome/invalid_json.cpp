#include "framework/importers/chrome/invalid_json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <initializer_list>
#include <map>
#include <ranges>

#include "framework/base/text.hpp"
#include "framework/importers/chrome/event.hpp"

namespace perfgate::chrome {
namespace {

constexpr std::size_t k_nowhere = std::string_view::npos;

/// Whether `text` starts with `pattern`, in which a space stands for any white space, or none.
bool starts_like(std::string_view text, std::string_view pattern) {
  for (const char wanted : pattern) {
    if (wanted == ' ') {
      text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    } else if (text.starts_with(wanted)) {
      text.remove_prefix(1);
    } else {
      return false;
    }
  }
  return true;
}

/// Where the first of such patterns occurs. All must start with the same character.
std::size_t find_like(std::string_view text, std::initializer_list<std::string_view> patterns,
                      std::size_t from = 0) {
  const char first = patterns.begin()->front();
  std::size_t at = text.find(first, from);
  while (at != k_nowhere && std::ranges::none_of(patterns, [&](std::string_view pattern) {
           return starts_like(text.substr(at), pattern);
         })) {
    at = text.find(first, at + 1);
  }
  return at;
}

std::string with_quotes_escaped(std::string_view name) {
  std::string escaped;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (name[at] == '\\' && at + 1 < name.size()) {
      escaped += name[at++];
    } else if (name[at] == '\\' || name[at] == '"') {
      escaped += '\\';
    }
    escaped += name[at];
  }
  return escaped;
}

/// The first member for each key that we use. Kineto prints those before any that hold text.
std::string used_arguments(std::string_view text) {
  std::map<std::string_view, std::string_view> members;
  for (std::size_t colon = 0; (colon = text.find("\":", colon + 1)) != k_nowhere;) {
    const std::size_t start = text.rfind('"', colon - 1);
    const std::string_view key = text.substr(start + 1, colon - start - 1);
    if (is_used_argument(key) && !members.contains(key)) {
      const std::size_t end = std::min(find_like(text, {", \""}, colon), text.find('}', colon));
      members[key] = text.substr(start, end - start);
    }
  }
  return fmt::format("{}", fmt::join(std::views::values(members), ","));
}

}  // namespace

std::optional<MendedEvent> mend_event(std::string_view text) {
  std::size_t end = find_like(text, {R"(} , { "ph":)", R"(} , { "name":)"});
  end = end == k_nowhere ? find_like(text, {"} ] ,", "} ] }", "} , ]"}) : end;
  if (end == k_nowhere) {
    return std::nullopt;
  }
  text = text.substr(0, end + 1);
  // A second phase means that the end of one event was lost, with the start of another.
  const std::size_t phase = text.find(R"("ph":)");
  if (phase == k_nowhere || phase != text.rfind(R"("ph":)")) {
    return std::nullopt;
  }
  if (starts_like(text.substr(phase), R"("ph": "M")")) {
    return MendedEvent{text.size(), "{}"};
  }
  const std::size_t key = find_like(text, {R"("name": ")"});
  if (key == k_nowhere) {
    return std::nullopt;
  }
  const std::size_t name = text.find('"', text.find(':', key)) + 1;
  const std::size_t rest =
      find_like(text, {R"(" , "pid":)", R"(" , "ph":)", R"(" , "cat":)", R"(" , "ts":)"}, name);
  if (rest == k_nowhere) {
    return std::nullopt;
  }
  const std::size_t arguments = std::min(find_like(text, {R"(, "args":)"}, rest), end);
  return MendedEvent{text.size(), fmt::format(R"({}{}{},"args":{{{}}}}})", text.substr(0, name),
                                              with_quotes_escaped(text.substr(name, rest - name)),
                                              text.substr(rest, arguments - rest),
                                              used_arguments(text.substr(arguments)))};
}

std::optional<std::size_t> unused_members_length(std::string_view key, std::string_view text) {
  const std::size_t next = find_like(
      text, {R"(, "traceEvents":)", R"(, "baseTimeNanoseconds":)", R"(, "deviceProperties":)",
             R"(, "distributedInfo":)", R"(, "cuda_driver_version":)", R"(, "schemaVersion":)",
             R"(, "host_name":)", R"(, "INFO":)", R"(, "WARNING":)", R"(, "ERROR":)"});
  if (next != k_nowhere) {
    return next;
  }
  // The file's own path is its last member.
  const std::size_t last = text.rfind('"');
  const bool ends_file =
      key == "traceName" && last != k_nowhere && trim(text.substr(last + 1)) == "}";
  return ends_file ? std::optional(last + 1) : std::nullopt;
}

}  // namespace perfgate::chrome

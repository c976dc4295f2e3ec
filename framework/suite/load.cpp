#include "framework/suite/load.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "framework/suite/document.hpp"
#include "framework/suite/hints.hpp"
#include "framework/suite/workload.hpp"

namespace perfgate::suite_file {
namespace {

constexpr std::size_t k_max_workloads = 10'000;

/// About what `node` takes in memory, if all of it but a matrix is copied into `workloads`.
std::size_t size_of(const toml::node& node, std::size_t workloads) {
  std::size_t size = workloads * (32 + node.value_or(std::string_view()).size());
  if (const auto* array = node.as_array()) {
    for (const toml::node& element : *array) {
      size += size_of(element, workloads);
    }
  } else if (const auto* table = node.as_table()) {
    for (const auto& [key, value] : *table) {
      size += workloads * key.length() + size_of(value, key == "matrix" ? 1 : workloads);
    }
  }
  return size;
}

/// A suite file's top level.
struct Outline {
  std::optional<Text> name;
  Recipe defaults;
  std::vector<Entry> workloads;
};

Outline read_outline(const toml::table& document) {
  Outline outline;
  for (const Entry& entry : Entry(document).entries("")) {
    if (entry.key() == "name") {
      outline.name = entry.text(R"(write name = "train")");
    } else if (entry.key() == "defaults") {
      outline.defaults = read_defaults(entry);
    } else if (entry.key() == "workload" && entry.node().is_table()) {
      fail(entry.value_place(), "[workload] is a single table, but a suite has a list of workloads",
           "start each workload with [[workload]], in double brackets");
    } else if (entry.key() == "workload") {
      outline.workloads = entry.elements("start each workload with [[workload]]");
    } else if (is_workload_key(entry.key())) {
      fail(entry.key_place(), fmt::format("'{}' is outside any workload", entry.key()),
           entry.node().is_table()
               ? fmt::format("write [workload.{0}] below a [[workload]], or [defaults.{0}]",
                             entry.key())
               : "put it under [[workload]], or under [defaults] to apply to all");
    } else {
      unknown_key(entry, std::to_array<std::string_view>({"name", "defaults", "workload"}));
    }
  }
  return outline;
}

std::string suite_name(const Outline& outline, const Path& file, const Variables& environment,
                       SuiteSize& size) {
  if (!outline.name) {
    check_name(file.stem().string(), {file.string()});
    return file.stem().string();
  }
  const Variables no_matrix;
  std::string name = Expander(no_matrix, environment, size).expand_public(*outline.name).value;
  check_name(name, outline.name->place);
  return name;
}

void check_unique_names(const std::vector<Workload>& workloads) {
  std::map<std::string_view, const Place*> seen;
  for (const Workload& workload : workloads) {
    const auto [first, added] = seen.emplace(workload.name, &workload.place);
    if (!added) {
      fail(workload.place,
           fmt::format("duplicate workload name '{}'; the first is at {}", workload.name,
                       to_string(*first->second)),
           *first->second == workload.place
               ? "two matrix combinations spell the same name: put a separator between the axes"
               : "rename one: each name has its own baseline");
    }
  }
}

Suite read_suite(const toml::table& document, const Path& file, const Variables& environment) {
  Outline outline = read_outline(document);
  if (outline.workloads.empty()) {
    fail({file.string(), 1, 1}, "the suite has no workloads",
         "add a [[workload]] with a name and a command");
  }
  SuiteSize size;
  Suite result{.name = suite_name(outline, file, environment, size), .file = file};
  outline.defaults.base.suite = result.name;
  // Links are resolved, so that `..` in a `cwd` leads where the system would take it.
  outline.defaults.base.folder = real_path(file.parent_path());
  const toml::node* defaults = document.get("defaults");
  for (const Entry& table : outline.workloads) {
    const Recipe recipe = read_workload(table, outline.defaults);
    const std::size_t count = count_combinations(recipe.matrix, k_max_workloads);
    if (result.workloads.size() + count > k_max_workloads) {
      fail(table.value_place(),
           fmt::format("this takes the suite beyond {} workloads", k_max_workloads),
           "a matrix makes one for each combination: drop values, or split the suite");
    }
    size.add(size_of(table.node(), count) + (defaults != nullptr ? size_of(*defaults, count) : 0),
             table.value_place());
    for (std::size_t index = 0; index < count; ++index) {
      result.workloads.push_back(
          make_workload(recipe, combination(recipe.matrix, index), environment, size));
    }
  }
  check_unique_names(result.workloads);
  return result;
}

}  // namespace
}  // namespace perfgate::suite_file

namespace perfgate {

Suite load_suite(const Path& file, const Variables& environment) {
  // One byte beyond the limit is enough to refuse a trace that was named by mistake.
  std::string text(suite_file::k_max_file_size + 1, '\0');
  text.resize(read_some(open_file(file, O_RDONLY), text.data(), text.size(), file));
  return parse_suite(text, file, environment);
}

Suite parse_suite(std::string_view text, const Path& file, const Variables& environment) {
  return suite_file::read_suite(suite_file::parse_document(text, file.string()), file, environment);
}

}  // namespace perfgate

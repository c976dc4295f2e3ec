#include "reporters/pages/junit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <pugixml.hpp>

#include <algorithm>
#include <chrono>
#include <set>
#include <sstream>
#include <string_view>
#include <vector>

#include "reporters/check_text.hpp"
#include "reporters/pages/report.hpp"
#include "reporters/sections/headline.hpp"
#include "reporters/wording.hpp"

namespace perfgate {
namespace {

enum class CaseResult { passed, skipped, failure, error };
/// The element that holds a case's text.
constexpr EnumNames<CaseResult, 4> k_case_elements{{"system-out", "skipped", "failure", "error"}};

struct JunitCase {
  std::string name;
  CaseResult result = CaseResult::error;
  std::string type;
  std::string message;
  /// Already printable.
  std::string body;
};

struct JunitSuite {
  std::string name;
  Nanos time{};
  std::vector<JunitCase> cases;
};

CaseResult result_of(const Check& check, bool strict) {
  if (check.verdict == Verdict::passed || check.verdict == Verdict::improved) {
    return CaseResult::passed;
  }
  const ExitCode code = exit_code(check, strict);
  if (!check.budget.gate || code == ExitCode::passed) {
    return CaseResult::skipped;
  }
  return code == ExitCode::regressed ? CaseResult::failure : CaseResult::error;
}

std::string body_line(const std::string& text) {
  return to_terminal({doc::Caption{text}}, Colour::off);
}

/// Every section but the checks, which are the cases.
std::string explanation(const WorkloadReport& workload) {
  doc::Group group{"Measured on " + workload_context(workload), doc::all_sections({workload})};
  std::erase_if(group.blocks,
                [](const doc::Block& block) { return block.importance == doc::Importance::check; });
  return to_terminal({std::move(group)}, Colour::off);
}

JunitCase case_of(const Check& check, const std::string& if_failed, bool strict) {
  JunitCase test{.name = check_name(check),
                 .result = result_of(check, strict),
                 .type = std::string(k_verdict_names.of(check.verdict)),
                 .message = verdict_text(check.verdict) + ": " + check_sentence(check)};
  // Some viewers show only the body.
  test.body = body_line(test.message) + body_line(check.note);
  if (test.result >= CaseResult::failure) {
    test.body += if_failed;
  }
  return test;
}

JunitSuite suite_of(const Report& report, const WorkloadReport& workload) {
  JunitSuite suite{.name = workload_title(report, workload), .time = workload.elapsed};
  const std::string explained = explanation(workload);
  if (workload.problem) {
    suite.cases.push_back(
        {"measurement", CaseResult::error, "invalid", workload.problem->cause, explained});
  }
  for (const Check* check : worst_first(workload.checks)) {
    suite.cases.push_back(case_of(*check, explained, report.strict));
  }
  if (suite.cases.empty()) {
    suite.cases.push_back(
        {"measurement", CaseResult::skipped, "unchecked", "the workload has no checks", explained});
  }
  return suite;
}

std::vector<JunitSuite> suites_of(const Report& report) {
  std::vector<JunitSuite> suites;
  bool shows_failure = false;
  for (const WorkloadReport* workload : worst_first(report.workloads)) {
    for (const JunitCase& test : suites.emplace_back(suite_of(report, *workload)).cases) {
      shows_failure = shows_failure || test.result >= CaseResult::failure;
    }
  }
  // A gate that checked nothing fails, and no case of its own says so.
  if (exit_code(report) != ExitCode::passed && !shows_failure) {
    const std::string reasons = fmt::format("{}", fmt::join(headline(report).clauses, "; "));
    const JunitCase gate{"gate", CaseResult::error, "unchecked", reasons, body_line(reasons)};
    suites.insert(suites.begin(), {.name = "perfgate", .cases = {gate}});
  }
  return suites;
}

/// GitLab drops cases of the same name, and names that differ may not once they are printable.
std::string unique_name(std::string_view wanted, std::set<std::string>& taken) {
  const std::string base = one_line(wanted);
  std::string name = base;
  for (int copy = 2; !taken.insert(name).second; ++copy) {
    name = fmt::format("{} ({})", base, copy);
  }
  return name;
}

void set_attribute(pugi::xml_node node, const char* name, std::string_view value) {
  node.append_attribute(name) = one_line(value).c_str();
}

void set_totals(pugi::xml_node node, const std::vector<CaseResult>& results, Nanos time) {
  node.append_attribute("tests") = results.size();
  node.append_attribute("failures") = std::ranges::count(results, CaseResult::failure);
  node.append_attribute("errors") = std::ranges::count(results, CaseResult::error);
  set_attribute(node, "time", fmt::format("{:.3f}", std::chrono::duration<double>(time).count()));
}

void write_result(pugi::xml_node node, const JunitCase& test) {
  pugi::xml_node result = node.append_child(std::string(k_case_elements.of(test.result)).c_str());
  if (test.result != CaseResult::passed) {
    set_attribute(result, "type", test.type);
    set_attribute(result, "message", test.message);
  }
  result.text() = test.body.c_str();
}

}  // namespace

std::string render_junit(const Report& report) {
  pugi::xml_document document;
  pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  set_attribute(declaration, "version", "1.0");
  set_attribute(declaration, "encoding", "UTF-8");
  pugi::xml_node root = document.append_child("testsuites");
  set_attribute(root, "name", "perfgate");

  std::set<std::string> suite_names;
  std::set<std::string> case_names;
  std::vector<CaseResult> all_results;
  Nanos total_time{};
  for (const JunitSuite& suite : suites_of(report)) {
    const std::string name = unique_name(suite.name, suite_names);
    pugi::xml_node node = root.append_child("testsuite");
    set_attribute(node, "name", name);
    std::vector<CaseResult> results;
    for (const JunitCase& test : suite.cases) {
      pugi::xml_node child = node.append_child("testcase");
      set_attribute(child, "classname", name);
      set_attribute(child, "name", unique_name(name + ": " + test.name, case_names));
      write_result(child, test);
      results.push_back(test.result);
    }
    set_totals(node, results, suite.time);
    node.append_attribute("skipped") = std::ranges::count(results, CaseResult::skipped);
    all_results.insert(all_results.end(), results.begin(), results.end());
    total_time += suite.time;
  }
  set_totals(root, all_results, total_time);

  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace perfgate

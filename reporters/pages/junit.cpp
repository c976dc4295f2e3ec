#include "reporters/pages/junit.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>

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

std::vector<JunitCase> cases_of(const WorkloadReport& workload, bool strict) {
  const std::string explained = explanation(workload);
  std::vector<JunitCase> cases;
  if (workload.problem) {
    cases.push_back(
        {"measurement", CaseResult::error, "invalid", workload.problem->cause, explained});
  }
  for (const Check* check : worst_first(workload.checks)) {
    cases.push_back(case_of(*check, explained, strict));
  }
  if (cases.empty()) {
    cases.push_back(
        {"measurement", CaseResult::skipped, "unchecked", "the workload has no checks", explained});
  }
  return cases;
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

std::size_t count_of(const char* element, pugi::xml_node node) {
  return node.select_nodes(fmt::format(".//{}", element).c_str()).size();
}

void set_totals(pugi::xml_node node, Nanos time) {
  node.append_attribute("tests") = count_of("testcase", node);
  node.append_attribute("failures") = count_of("failure", node);
  node.append_attribute("errors") = count_of("error", node);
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
  const auto write_suite = [&](pugi::xml_node node, std::string_view title, Nanos time,
                               const std::vector<JunitCase>& cases) {
    const std::string name = unique_name(title, suite_names);
    set_attribute(node, "name", name);
    for (const JunitCase& test : cases) {
      pugi::xml_node child = node.append_child("testcase");
      set_attribute(child, "classname", name);
      set_attribute(child, "name", unique_name(name + ": " + test.name, case_names));
      write_result(child, test);
    }
    set_totals(node, time);
    node.append_attribute("skipped") = count_of("skipped", node);
  };
  Nanos total_time{};
  for (const WorkloadReport* workload : worst_first(report.workloads)) {
    write_suite(root.append_child("testsuite"), workload_title(report, *workload),
                workload->elapsed, cases_of(*workload, report.strict));
    total_time += workload->elapsed;
  }
  for (const SkippedWorkload& workload : report.skipped) {
    const std::string why = "its paths are as in " + workload.since;
    write_suite(root.append_child("testsuite"), workload.suite + "/" + workload.name, {},
                {{"measurement", CaseResult::skipped, "skipped", why, body_line(why)}});
  }
  // A gate that checked nothing fails, and no case of its own says so.
  if (exit_code(report) != ExitCode::passed &&
      count_of("failure", root) + count_of("error", root) == 0) {
    const std::string reasons = headline(report).sentence();
    write_suite(root.prepend_child("testsuite"), "perfgate", {},
                {{"gate", CaseResult::error, "unchecked", reasons, body_line(reasons)}});
  }
  set_totals(root, total_time);

  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace perfgate

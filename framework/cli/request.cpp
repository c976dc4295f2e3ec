#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>

#include "framework/base/text.hpp"
#include "framework/cli/commands.hpp"
#include "framework/cli/common_flags.hpp"
#include "framework/cli/console.hpp"
#include "framework/model/report.hpp"
#include "framework/system/commits.hpp"
#include "reporters/forge/change_request.hpp"

namespace perfgate::cli {
namespace {

constexpr std::string_view k_request_details = R"(
This is for GitHub's merge queue and GitLab's branch pipelines, whose variables do not tell. It
prints assignments for `eval`, or nothing if no request is open: `request_number`; `request_target`,
the branch; `request_base`, where `HEAD` leaves that branch, if the forge says; and
`request_labelled`, which is `true` or `false`. Its settings and exit codes are those of
`perfgate comment`, but on a GitLab that lets it read merge requests, `CI_JOB_TOKEN` will do.
)";

void print_assignment(std::string_view name, const std::string& value) {
  print(fmt::format("request_{}={}\n", name, shell_join(std::array{one_line(value)})));
}

void print_request(const forge::Target& target, const std::string& label) {
  const forge::Api api(target, say);
  const std::optional<int> number = forge::find_request(api, target);
  if (!number) {
    say("this job has no open pull or merge request");
    return;
  }
  const forge::ChangeRequest request = forge::read_request(api, target, *number);
  const bool has_label = std::ranges::any_of(request.labels, [&](const std::string& name) {
    return lower_case(name) == lower_case(label);
  });
  print_assignment("number", std::to_string(*number));
  print_assignment("target", request.target_branch);
  // After another push, the forge's fork point is that of other code than ours.
  print_assignment("base", find_commit(".", "HEAD") == request.head ? request.fork_point : "");
  print_assignment("labelled", has_label ? "true" : "false");
}

}  // namespace

Action define_request(CLI::App& app) {
  const auto label = std::make_shared<std::string>("perfgate-accept");
  app.add_option("--label", *label, "The label to look for (default: perfgate-accept)")
      ->type_name("NAME");
  add_details(app, k_request_details);
  return [label](const Program&) {
    try {
      print_request(forge::find_target(current_variables(), std::nullopt, forge::Access::read),
                    *label);
    } catch (const forge::PostingFailure& failure) {
      complain(failure.what(), failure.hint());
      return static_cast<int>(ExitCode::invalid);
    }
    return 0;
  };
}

}  // namespace perfgate::cli

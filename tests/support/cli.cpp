#include "tests/support/cli.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <stdexcept>

#include "framework/system/atomic_file.hpp"
#include "framework/system/file_pattern.hpp"
#include "tests/support/files.hpp"

namespace perfgate::test {

Path built_file(std::string_view relative) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / relative;
}

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "exit code " << outcome.code << "\n" << outcome.out << outcome.err;
}

Sandbox::Sandbox() : variables_(current_variables()) {
  std::erase_if(variables_, [](const auto& variable) { return variable.first.starts_with("GIT"); });
  variables_["GIT_CONFIG_GLOBAL"] = "/dev/null";
  variables_["GIT_CONFIG_NOSYSTEM"] = "1";
  variables_["GIT_AUTHOR_NAME"] = variables_["GIT_COMMITTER_NAME"] = "test";
  variables_["GIT_AUTHOR_EMAIL"] = variables_["GIT_COMMITTER_EMAIL"] = "test@example.com";
  const auto prefix = variables_.find("PERFGATE_TEST_PREFIX");
  const Path bin = prefix != variables_.end() ? Path(prefix->second) / "bin" : built_file("bin");
  variables_["PATH"] =
      bin.string() + ":" + built_file("checks").string() + ":" + variables_["PATH"];
  variables_["PERFGATE_EXAMPLES"] = built_file("examples").string();
  variables_["SOURCE"] = source_file("").string();
  // A script can hide both an exit code and stderr, so a sanitizer's reports go to files.
  for (const char* options : {"ASAN_OPTIONS", "UBSAN_OPTIONS"}) {
    variables_[options] += ":log_path='" + (captures_.path() / "sanitizer").string() + "'";
  }
}

void Sandbox::write(std::string_view file, std::string_view contents) const {
  write_file(*this / file, contents);
}

std::string Sandbox::read(std::string_view file) const {
  return read_file(*this / file);
}

nlohmann::json Sandbox::json(std::string_view file) const {
  return nlohmann::json::parse(read(file));
}

bool Sandbox::has(std::string_view file) const {
  return std::filesystem::exists(*this / file);
}

Outcome Sandbox::sh(const std::string& script) const {
  const Path out = captures_.path() / "out";
  const Path err = captures_.path() / "err";
  const Descriptor out_file = open_file(out, O_WRONLY | O_CREAT | O_TRUNC);
  const Descriptor err_file = open_file(err, O_WRONLY | O_CREAT | O_TRUNC);
  const int status = wait_for(
      spawn({"sh", "-c", "cd \"$0\" || exit\n" + script, folder_.path().string()}, variables_,
            {{out_file.get(), STDOUT_FILENO}, {err_file.get(), STDERR_FILENO}}));
  for (const Path& report : matching_files(captures_.path(), "sanitizer.*")) {
    ADD_FAILURE() << "a sanitizer reported on: " << script << "\n" << read_file(report);
    std::filesystem::remove(report);
  }
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(out),
          read_file(err)};
}

nlohmann::json Sandbox::workload() const {
  return json("perfgate-out/report.json").at("workloads").at(0);
}

nlohmann::json Sandbox::check(std::string_view metric, std::string_view scope) const {
  const nlohmann::json checks = workload().at("checks");
  for (const nlohmann::json& check : checks) {
    if (check.at("metric") == std::string(metric) && check.at("scope") == std::string(scope)) {
      return check;
    }
  }
  throw std::runtime_error("no check of " + std::string(metric) + " in " + workload().dump());
}

}  // namespace perfgate::test

#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "framework/base/text.hpp"
#include "tests/framework/cli/fixtures.hpp"

namespace perfgate::test {

/// A repository whose branch `main` has the suite, its recordings and a baseline of 1000 µs, with
/// 3% to spare.
class ProjectWithHistory : public RecordedTest {
 protected:
  static constexpr const char* k_gate = "perfgate run s.toml --history perfgate-history ";

  void SetUp() override {
    box.write("s.toml", recorded("w", "{ max_increase = '3%' }"));
    box.write(".gitignore", "perfgate-out\n");
    take(1000);
    must(
        "git init -qb main && git add . && git commit -qm start && perfgate bless s.toml && git "
        "add . && git commit -qm bless");
  }

  /// What `script` printed.
  std::string must(const std::string& script) const {
    const Outcome outcome = box.sh(script);
    EXPECT_THAT(outcome, Exits(0)) << script;
    return std::string(trim(outcome.out));
  }

  void take(int microseconds) const {
    record_times("w", {microseconds - 1, microseconds, microseconds + 1});
  }

  /// Commits the tree with that kernel time, and returns the commit.
  std::string commit(int microseconds) const {
    take(microseconds);
    return must(
        "git add . && git commit -q --allow-empty -m \"On $(git branch --show-current)\" && git "
        "rev-parse HEAD");
  }

  /// Also gates and records it on `main`, as CI would. The gate's exit code is then `landed`.
  std::string land(int microseconds) {
    must("git checkout -q main");
    std::string id = commit(microseconds);
    landed = std::stoi(must(std::string(k_gate) + "> /dev/null; echo $? && perfgate history add"));
    return id;
  }

  /// Starts the branch `change` from `main`.
  void fork() const { must("git checkout -qB change main"); }

  Outcome gate(const std::string& flags = "") const { return box.sh(k_gate + flags); }
  std::string notes() const { return box.workload().at("notes").dump(); }
  double change() const { return box.check("kernel_time").at("change").at("estimate"); }

  nlohmann::json shown(const std::string& flags = "") const {
    return nlohmann::json::parse(must("perfgate history show --format json " + flags));
  }

  int landed = 0;
};

}  // namespace perfgate::test

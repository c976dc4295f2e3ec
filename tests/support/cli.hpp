#pragma once

#include <nlohmann/json.hpp>

#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "framework/system/files.hpp"
#include "framework/system/process.hpp"

namespace perfgate::test {

/// A file of the build or installed tree that this test is part of: "bin/perfgate".
Path built_file(std::string_view relative);

struct Outcome {
  /// The exit code, or 128 and the signal.
  int code = 0;
  std::string out;
  std::string err;
};
std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

/// An empty folder in which the real perfgate is run, as a user would. That is this build's, or the
/// one installed in $PERFGATE_TEST_PREFIX.
class Sandbox {
 public:
  Sandbox();

  Path operator/(std::string_view relative) const { return folder_.path() / relative; }
  void write(std::string_view file, std::string_view contents) const;
  std::string read(std::string_view file) const;
  nlohmann::json json(std::string_view file) const;
  bool has(std::string_view file) const;

  /// Runs `script` with sh in the folder. perfgate and the test programs are in its PATH.
  /// A report from a sanitizer in any of them fails the test.
  Outcome sh(const std::string& script) const;

  /// The first workload of the last report, and its check of `metric` in `scope`.
  nlohmann::json workload() const;
  nlohmann::json check(std::string_view metric, std::string_view scope = "") const;

 private:
  TemporaryFolder folder_;
  TemporaryFolder captures_;
  Variables variables_;
};

}  // namespace perfgate::test

#include "framework/pipeline/init.hpp"

#include <algorithm>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/pipeline/profile.hpp"
#include "framework/runner/process/interrupt.hpp"
#include "framework/suite/load.hpp"
#include "framework/suite/starter.hpp"
#include "framework/system/atomic_file.hpp"
#include "framework/system/secrets.hpp"

namespace perfgate {

std::string init_suite(const std::vector<std::string>& command, const Path& file) {
  if (std::filesystem::exists(std::filesystem::symlink_status(file))) {
    throw Error(file.string(), "this file exists", "remove it, or name another with -o");
  }
  if (std::ranges::any_of(command,
                          [](const std::string& word) { return valid_utf8(word) != word; })) {
    throw Error("", "the command is not valid UTF-8, which a suite must be", "put it in a script");
  }
  check_writable(file);
  const Trace trace = profile(command, {}, std::nullopt, Stdout::shared).trace;
  check_interrupt();
  if (!trace.losses.empty()) {
    throw InvalidRun(trace.losses.front());
  }
  const Path cwd = std::filesystem::proximate(".", std::filesystem::absolute(file).parent_path());
  // The suite will be committed, so a secret in the command goes back into its variable.
  std::string suite = Secrets().masked(starter_suite(command, cwd, trace));
  // The file's own name becomes the suite's, and may not be allowed.
  parse_suite(suite, file, current_variables());
  write_file(file, suite);
  return suite;
}

}  // namespace perfgate

#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "framework/system/files.hpp"

namespace perfgate {

/// Environment variables by name.
using Variables = std::map<std::string, std::string, std::less<>>;

/// This process's environment.
Variables current_variables();

/// The two ends of a pipe, both closed on exec.
struct Pipe {
  Descriptor reader;
  Descriptor writer;
};
Pipe make_pipe();

/// One of our descriptors, and the number under which a child sees it.
struct Redirect {
  int ours;
  int theirs;
};

/// Starts `argv`, looked up in our PATH. Throws an Error if it cannot start.
pid_t spawn(const std::vector<std::string>& argv, const Variables& variables,
            const std::vector<Redirect>& redirects);

/// Waits for a child to end and returns its wait(2) status, which is -1 if it was lost.
int wait_for(pid_t child);

/// How a helper such as git ended.
struct Reply {
  /// What it printed; nothing if it failed or is not installed.
  std::optional<std::string> output;
  /// If so, its stderr, or why it could not start.
  std::string complaint;
};

Reply ask_program(const std::vector<std::string>& argv,
                  const Variables& variables = current_variables(), std::string_view input = {});

}  // namespace perfgate

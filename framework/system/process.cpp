#include "framework/system/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"

namespace perfgate {
namespace {

std::vector<char*> null_terminated(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) {
    pointers.push_back(const_cast<char*>(text.c_str()));
  }
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

Variables current_variables() {
  Variables variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const std::size_t equals = text.find('='); equals != std::string_view::npos) {
      variables.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
  }
  return variables;
}

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw Error("", "cannot create a pipe: " + system_message(errno), "raise 'ulimit -n'");
  }
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

pid_t spawn(const std::vector<std::string>& argv, const Variables& variables,
            const std::vector<Redirect>& redirects) {
  std::vector<std::string> assignments;
  for (const auto& [name, value] : variables) {
    assignments.push_back(std::string(name).append("=").append(value));
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const Redirect& redirect : redirects) {
    posix_spawn_file_actions_adddup2(&actions, redirect.ours, redirect.theirs);
  }
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv.at(0).c_str(), &actions, nullptr,
                                 null_terminated(argv).data(), null_terminated(assignments).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw Error(argv[0], "cannot start: " + system_message(error), "check that it is installed");
  }
  return child;
}

int wait_for(pid_t child) {
  int status = -1;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

Reply ask_program(const std::vector<std::string>& argv, const Variables& variables,
                  std::string_view input) {
  Pipe output = make_pipe();
  // Further pipes could fill while we read the first.
  const Descriptor question(::memfd_create("stdin", MFD_CLOEXEC));
  write_all(question, input, argv[0]);
  ::lseek(question.get(), 0, SEEK_SET);
  const Descriptor errors(::memfd_create("stderr", MFD_CLOEXEC));
  pid_t child = 0;
  try {
    child = spawn(argv, variables,
                  {{question.get(), STDIN_FILENO},
                   {output.writer.get(), STDOUT_FILENO},
                   {errors.get(), STDERR_FILENO}});
  } catch (const Error& error) {
    return {.complaint = error.what()};
  }
  output.writer = Descriptor();
  std::string text = read_rest(output.reader, argv[0]);
  if (wait_for(child) == 0) {
    return {.output = std::move(text)};
  }
  ::lseek(errors.get(), 0, SEEK_SET);
  return {.complaint = std::string(trim(read_rest(errors, argv[0])))};
}

}  // namespace perfgate

#include "framework/runner/process/launch.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/runner/installation.hpp"
#include "framework/runner/process/interrupt.hpp"
#include "framework/runner/process/output_pipe.hpp"
#include "framework/runner/process/pipe_watch.hpp"
#include "framework/system/secrets.hpp"

namespace perfgate {
namespace {

constexpr std::chrono::milliseconds k_stop_period{100};

Secrets secrets_within_reach(const Launch& launch) {
  Secrets secrets;
  for (const auto& [name, value] : launch.variables) {
    secrets.add(name, value);
  }
  for (const std::string& word : launch.argv) {
    secrets.add("", word);
  }
  return secrets;
}

/// Keeps any `output` flowing, passes on an interrupt and asks `must_stop`, until the supervisor
/// has `results`.
void attend(pid_t supervisor, const Descriptor& results, OutputPipe* output,
            const std::function<bool(pid_t)>& must_stop) {
  using std::chrono::steady_clock;
  auto asked = steady_clock::now();
  const auto is_told_to_stop = [&] {
    if (!must_stop || steady_clock::now() - asked < k_stop_period) {
      return false;
    }
    const bool answer = must_stop(supervisor);
    asked = steady_clock::now();
    return answer;
  };
  bool is_stopping = false;
  for (pollfd ready{results.get(), POLLIN}; ready.revents == 0;) {
    const std::chrono::milliseconds pause = output != nullptr ? output->drain() : k_stop_period;
    if (::poll(&ready, 1, static_cast<int>(pause.count())) <= 0 && !is_stopping &&
        (is_interrupted() || is_told_to_stop())) {
      ::kill(supervisor, SIGTERM);
      is_stopping = true;
    }
  }
}

Exit run_supervised(const Launch& launch) {
  check_interrupt();
  std::vector<std::string> argv{installed_file("perfgate-supervisor").string(),
                                std::to_string(launch.timeout.count()),
                                launch.log ? supervisor::k_detached : supervisor::k_attached,
                                launch.scratch.string(),
                                launch.shared.string(),
                                launch.cwd.string()};
  argv.insert(argv.end(), launch.argv.begin(), launch.argv.end());

  Pipe results = make_pipe();
  Descriptor input;
  std::optional<LogWriter> log;
  std::optional<OutputPipe> output;
  std::vector<Redirect> redirects;
  if (launch.log) {
    input = open_file("/dev/null", O_RDONLY);
    output.emplace(log.emplace(*launch.log, secrets_within_reach(launch)));
    redirects = {{input.get(), STDIN_FILENO},
                 {output->writer(), STDOUT_FILENO},
                 {output->writer(), STDERR_FILENO}};
  } else if (launch.keep_stdout_free) {
    redirects = {{STDERR_FILENO, STDOUT_FILENO}};
  }
  redirects.push_back({results.writer.get(), supervisor::k_result_descriptor});

  Variables variables = launch.variables;
  if (auto preload = variables.extract("LD_PRELOAD")) {
    variables[supervisor::k_preload_variable] = preload.mapped();
  }
  const pid_t child = spawn(argv, variables, redirects);
  results.writer = Descriptor();
  supervisor::Result result;
  attend(child, results.reader, output ? &*output : nullptr, launch.must_stop);
  const std::size_t size =
      read_some(results.reader, reinterpret_cast<char*>(&result), sizeof result, argv[0]);
  wait_for(child);
  if (log) {
    output->drain();
    log->finish();
  }
  if (size != sizeof result) {
    check_interrupt();
    throw InvalidRun({"the process that supervises the workload was killed",
                      "check the system's log for a lack of memory"});
  }
  return {result.ending,
          result.code,
          {.lifetime = {Nanos(result.start), Nanos(std::max(result.start, result.end))},
           .cpu_time = Nanos(result.cpu_time),
           .peak_rss = static_cast<std::uint64_t>(result.peak_rss)},
          result.leftovers};
}

Exit run_watching_pipes(Launch launch) {
  std::optional<TemporaryFolder> scratch;
  if (launch.scratch.empty()) {
    launch.scratch = scratch.emplace().path();
  }
  const PipeWatch pipes(launch.argv[2], launch.scratch / "pipes");
  launch.argv[2] = pipes.script();
  Exit exit = run_supervised(launch);
  if (const std::optional<int> status = pipes.hidden_failure(); status && exit.succeeded()) {
    exit.code = *status;
    exit.failed_before_pipe = true;
  }
  return exit;
}

}  // namespace

void pass_path(Launch& launch, const char* name, const Path& path) {
  const auto fill_in = [&](std::string& text) {
    for (const char* spelling : {"${{{}}}", "${}"}) {
      text = replace_all(text, fmt::format(fmt::runtime(spelling), name), path.string());
    }
  };
  if (launch.argv.size() != 3 || launch.argv[1] != "-c" || !launch.argv[0].ends_with("sh")) {
    std::ranges::for_each(launch.argv, fill_in);
  }
  std::ranges::for_each(launch.variables | std::views::values, fill_in);
  launch.variables[name] = path.string();
}

Exit run_to_end(const Launch& launch) {
  const std::vector<std::string>& argv = launch.argv;
  const bool may_have_pipes = launch.log && argv.size() >= 3 && Path(argv[0]).filename() == "sh" &&
                              argv[1] == "-c" && argv[2].find('|') != std::string::npos;
  return may_have_pipes ? run_watching_pipes(launch) : run_supervised(launch);
}

Problem describe_failure(const Exit& exit, const Launch& launch, std::string_view subject) {
  const std::string see_output = "see its output, and whether it also fails without perfgate";
  switch (exit.ending) {
    case Exit::Ending::no_folder:
      return {fmt::format("cannot enter {}: {}", launch.cwd.string(), system_message(exit.code)),
              "'cwd' is relative to the suite file"};
    case Exit::Ending::no_program:
      return {fmt::format("cannot start '{}': {}", launch.argv.front(), system_message(exit.code)),
              fmt::format("check that it is built, and in PATH or relative to {}",
                          launch.cwd.string())};
    case Exit::Ending::timed_out:
      return {fmt::format("{} timed out after {}", subject, format_duration(launch.timeout)),
              "raise 'timeout' if it needs longer"};
    case Exit::Ending::signalled:
    case Exit::Ending::interrupted:
      return {
          fmt::format("{} was ended by signal {} ({})", subject, exit.code, ::strsignal(exit.code)),
          exit.code == SIGKILL ? "check the system's log for a lack of memory" : see_output};
    case Exit::Ending::exited: break;
  }
  if (exit.failed_before_pipe) {
    return {fmt::format("in {}, a command before a pipe exited with status {}", subject, exit.code),
            "see its output; if it may fail, end the pipeline with '|| true'"};
  }
  return {fmt::format("{} exited with status {}", subject, exit.code), see_output};
}

std::optional<Problem> work_left_undone(const Exit& exit, std::string_view subject) {
  if (!exit.succeeded() || !exit.leftovers.were_working) {
    return std::nullopt;
  }
  return Problem{
      fmt::format("{} left processes that were still working, and had to be killed", subject),
      "have it wait for the processes that it starts, or stop them"};
}

}  // namespace perfgate

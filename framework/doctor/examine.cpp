#include "framework/doctor/examine.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <fstream>
#include <map>

#include "framework/base/text.hpp"
#include "framework/runner/gpu/counter_access.hpp"
#include "framework/runner/installation.hpp"
#include "framework/runner/machine.hpp"
#include "framework/runner/process/interrupt.hpp"
#include "framework/runner/sources/record.hpp"
#include "framework/system/cgroup.hpp"
#include "framework/system/secrets.hpp"
#include "probes/wire/cupti_wheels.hpp"

namespace perfgate::doctor {
namespace {

constexpr const char* k_cupti_variable = "PERFGATE_CUPTI";

/// What one run of selftest.cpp wrote, and how it ended.
struct Answers {
  std::map<std::string, std::string> values;
  std::optional<Problem> failure;
  /// Only under the probe.
  Trace trace;

  std::string text(const std::string& key) const {
    return values.contains(key) ? values.at(key) : "";
  }
  std::optional<int> number(const std::string& key) const {
    return values.contains(key) ? std::optional(std::atoi(values.at(key).c_str())) : std::nullopt;
  }
};

class Examiner {
 public:
  explicit Examiner(Nanos timeout) : timeout_(timeout) {}

  NvmlFacts nvml() const {
    const Answers answers = ask({"nvml"});
    NvmlFacts facts{.driver = answers.text("driver"), .failure = answers.failure};
    for (int index = 0; answers.values.contains(fmt::format("gpu{}", index)); ++index) {
      facts.gpus.push_back({answers.text(fmt::format("gpu{}", index)),
                            answers.text(fmt::format("sharing{}", index))});
    }
    return facts;
  }

  CudaFacts cuda() const {
    const Answers answers = ask({"cuda"});
    return {.load_error = answers.text("load_error"),
            .version = answers.number("version"),
            .failed_call = answers.text("failed_call"),
            .error = answers.text("error"),
            .failure = answers.failure,
            .worked_on = answers.text("worked_on")};
  }

  std::optional<Problem> probe_fault() const {
    if (std::optional<Problem> problem = why_no_tracing()) {
      return problem;
    }
    try {
      const Answers answers = ask({"load", installed_file("libperfgate_probe.so").string()});
      if (const std::string error = answers.text("load_error"); !error.empty()) {
        return Problem{"cannot be loaded: " + error,
                       "install perfgate again, or build it on this system"};
      }
      return answers.failure;
    } catch (const Error& error) {
      return problem_from(error);
    }
  }

  /// With an empty `wheel`, the probe searches as it would in a program that brings no CUPTI.
  Trial trial(const Path& wheel) const {
    const Answers answers = ask({"cuda"}, wheel);
    Trial result{.with_wheel = !wheel.empty(),
                 .failure = answers.failure,
                 .operations_run = static_cast<std::size_t>(answers.number("ran").value_or(0)),
                 .operations_traced = answers.trace.kernels.size() + answers.trace.memsets.size()};
    if (const std::optional<int> version = answers.number("cupti_version")) {
      result.cupti = {answers.text("cupti"), *version, answers.number("range_profiler") == 1};
    }
    if (!result.failure && !answers.trace.losses.empty()) {
      result.failure = answers.trace.losses.front();
    }
    if (const std::string call = answers.text("failed_call"); !result.failure && !call.empty()) {
      result.failure = {fmt::format("{} failed under the probe: {}", call, answers.text("error"))};
    }
    return result;
  }

  /// The CUPTI among python3's packages that the probe would take with this driver, if any.
  Path wheel_cupti(int cuda_version) const {
    const Launch python = launch({"python3", "-c", R"(import sys; print(*sys.path, sep="\n"))"});
    const bool answered = run_to_end(python).succeeded();
    check_interrupt();
    const std::string folders = answered ? read_file(log()) : "";
    for (const std::string_view folder : split(folders, '\n')) {
      for (int major = cuda_version / 1000; major >= wire::k_oldest_cupti; --major) {
        Path file = Path(folder) / wire::cupti_wheel_folder(major) / wire::cupti_file_name(major);
        if (std::error_code absent; file.is_absolute() && std::filesystem::exists(file, absent)) {
          return file;
        }
      }
    }
    return {};
  }

 private:
  Path log() const { return folder_.path() / "log"; }

  Launch launch(std::vector<std::string> argv) const {
    Variables variables = without_forge_tokens(current_variables());
    // Otherwise the driver keeps our kernel in the user's home folder.
    variables["CUDA_CACHE_DISABLE"] = "1";
    return {std::move(argv), ".", std::move(variables), timeout_, log(), folder_.path()};
  }

  /// Runs the self-test: under the probe if there is a `cupti`, which may be empty.
  Answers ask(std::vector<std::string> words, const std::optional<Path>& cupti = {}) const {
    const Path file = folder_.path() / "answers";
    std::filesystem::remove(file);
    Answers answers;
    try {
      words.insert(words.begin(), {installed_file("perfgate-selftest").string(), file.string()});
      Launch selftest = launch(std::move(words));
      if (cupti && !cupti->empty()) {
        selftest.variables[k_cupti_variable] = cupti->string();
      }
      Recording run = cupti ? record(selftest, {.ranges = false}) : Recording{run_to_end(selftest)};
      answers.trace = std::move(run.trace);
      if (!run.exit.succeeded()) {
        answers.failure = {describe_failure(run.exit, selftest, "the self-test").cause};
      }
    } catch (const Error& error) {
      answers.failure = problem_from(error);
    } catch (const InvalidRun& invalid) {
      answers.failure = invalid.problem();
    }
    check_interrupt();
    std::ifstream lines(file);
    for (std::string key, value; std::getline(lines, key, '=') && std::getline(lines, value);) {
      answers.values[key] = value;
    }
    return answers;
  }

  Nanos timeout_;
  TemporaryFolder folder_;
};

}  // namespace

Facts examine(Nanos timeout) {
  const Examiner examiner(timeout);
  Facts facts{.nvml = examiner.nvml(),
              .cuda = examiner.cuda(),
              .probe_fault = examiner.probe_fault(),
              .may_read_counters = may_read_counters(),
              .cpu_quota = cpu_quota()};
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES")) {
    facts.visible_devices = visible;
  }
  if (const int cpus = processor_count(); cpus > 0) {
    facts.cpus = cpus;
  }
  // Recording asks NVML from this process, which is safe only now that a child has come through.
  if (facts.cuda.worked_on.empty() || facts.cuda.failure || facts.nvml.failure ||
      facts.probe_fault) {
    return facts;
  }
  facts.trials.push_back(examiner.trial({}));
  if (const char* chosen = std::getenv(k_cupti_variable); chosen == nullptr || *chosen == 0) {
    if (const Path wheel = examiner.wheel_cupti(facts.cuda.version.value_or(0)); !wheel.empty()) {
      facts.trials.push_back(examiner.trial(wheel));
    }
  }
  return facts;
}

}  // namespace perfgate::doctor

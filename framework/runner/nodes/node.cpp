#include "framework/runner/nodes/node.hpp"

#include <fmt/format.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <ranges>

#include "framework/base/text.hpp"
#include "framework/model/masking.hpp"
#include "framework/model/node_variables.hpp"
#include "framework/runner/gpu/device_watch.hpp"
#include "framework/runner/gpu/visible_gpus.hpp"
#include "framework/runner/installation.hpp"
#include "framework/runner/nodes/launchers.hpp"
#include "framework/runner/nodes/lease.hpp"
#include "framework/runner/nodes/summary.hpp"
#include "framework/runner/process/interrupt.hpp"
#include "framework/runner/process/python_hook.hpp"
#include "framework/runner/sources/launcher.hpp"
#include "framework/runner/yardstick.hpp"
#include "probes/wire/file_log.hpp"
#include "probes/wire/records.hpp"

namespace perfgate {
namespace {

/// Set for a node's command, in which another node has nothing left to record.
constexpr const char* k_in_part_variable = "PERFGATE_IN_PART";

std::string variable_or(const Variables& variables, const char* name, const char* otherwise) {
  return variables.contains(name) ? variables.at(name) : otherwise;
}

std::string name_of_node(const NodeRequest& request, const Variables& variables) {
  std::array<char, HOST_NAME_MAX + 1> host{};
  ::gethostname(host.data(), host.size() - 1);
  const std::string name =
      request.name.empty() ? variable_or(variables, "SLURMD_NODENAME", host.data()) : request.name;
  return ellipsize(replace_all(printable(name), "\n", " "), HOST_NAME_MAX);
}

[[noreturn]] void become(std::vector<std::string> command) {
  std::vector<char*> argv(command.size() + 1);
  std::ranges::transform(command, argv.begin(), [](std::string& word) { return word.data(); });
  ::execvp(argv[0], argv.data());
  throw Error("", fmt::format("cannot start '{}': {}", command[0], system_message(errno)),
              "check that it is built, and in PATH");
}

/// A paired run needs a shared TMPDIR for its base, but a spool is a mapped file, which would stall
/// the program there.
void keep_spool_local() {
  // NFS, Lustre, GPFS, BeeGFS, Ceph, SMB and FUSE.
  constexpr auto networked = std::to_array<std::uint32_t>(
      {0x6969, 0x0bd00bd0, 0x47504653, 0x19830326, 0x00c36400, 0xfe534d42, 0x65735546});
  const char* folder = std::getenv("TMPDIR");
  struct statfs system{};
  // One that only the gate's machine has is of no use either.
  if (folder != nullptr && (::statfs(folder, &system) != 0 ||
                            std::ranges::count(networked, system.f_type & 0xffffffff) > 0)) {
    ::unsetenv("TMPDIR");
  }
}

/// One part, from its arrival to its handing over.
class Node {
 public:
  /// Throws an Error if the run cannot be joined.
  Node(const NodeRequest& request, std::string name, const Path& folder, Variables variables)
      : folder_(folder),
        lease_(folder_),
        launch_{.argv = request.command, .variables = std::move(variables)} {
    if (lease_.word() == Word::over) {
      throw Error(folder.string(), "its run is over, or the folder is not shared with this node",
                  "mount it at the same path, or set PERFGATE_SHARED_DIR for the gate");
    }
    order_ = at_place(folder_.order_file().string(),
                      [&] { return unpack<Order>(read_file(folder_.order_file())); });
    order_.workload.cwd = launch_.cwd = std::filesystem::current_path();
    order_.workload.command.argv = request.command;
    launch_.timeout = order_.workload.timeout;
    arrive(std::move(name), request);
  }

  int run() {
    const std::jthread heart = start_beating(folder_, id_);
    Part part{.run = order_.run};
    try {
      part = measure();
    } catch (const InvalidRun& invalid) {
      part.problem = invalid.problem();
    } catch (const Error& error) {
      part.problem = {error.what(), error.hint()};
    } catch (const Interrupted&) {
      part.problem.emplace();
    }
    if (part.problem) {
      mask_secrets(*part.problem, secrets_of(order_.workload));
      part.was_stopped = is_interrupted() || exit_.ending == Exit::Ending::interrupted;
    }
    if (lease_.word() != Word::over || std::filesystem::exists(folder_.order_file())) {
      RunFolder::put(folder_.file(id_, part.problem ? Step::failed : Step::done), pack(part));
    }
    // A launcher takes the end of one task for a failure, and kills those that are not done.
    while (part.was_ended && lease_.word() == Word::end) {
      pause_for(std::chrono::milliseconds(50));
    }
    check_signals();
    if (exit_.ending == Exit::Ending::exited) {
      return exit_.code;
    }
    return exit_.ending == Exit::Ending::signalled ? 128 + exit_.code : 1;
  }

 private:
  using Step = RunFolder::Step;
  using Word = RunFolder::Word;

  void arrive(std::string name, const NodeRequest& request) {
    Arrival arrival{.run = order_.run,
                    .node = std::move(name),
                    .node_list = variable_or(launch_.variables, "SLURM_STEP_NODELIST", ""),
                    .parts = request.parts > 0 ? request.parts : torchrun_nodes(request.command)};
    for (const Numbering& numbering : numberings_in(launch_.variables)) {
      if (!arrival.task && request.parts == 0 &&
          std::ranges::count(order_.inherited, numbering) == 0) {
        arrival.task = numbering;
      }
    }
    RunFolder::put(folder_.file(id_, Step::arrived), pack(arrival));
  }

  int parts_done() const {
    return static_cast<int>(std::ranges::count(folder_.parts() | std::views::values, Step::done,
                                               &RunFolder::Progress::step));
  }

  /// Undoes what a launcher passed on from the gate's own probe.
  void leave_gate() {
    Variables& variables = launch_.variables;
    variables.erase(k_run_variable);
    variables[k_in_part_variable] = "1";
    if (variables.contains(wire::k_spool_variable)) {
      remove_python_hook(variables, variables[wire::k_spool_variable]);
    }
  }

  /// Has a paired run's side import its own code here too.
  void keep_to_own_tree(const Path& scratch) {
    using std::filesystem::exists;
    if (!exists(order_.other_tree)) {
      return;
    }
    if (!exists(order_.own_tree)) {
      throw InvalidRun(
          {fmt::format("there is no {}, but the other side's tree is there", order_.own_tree),
           "for a paired run, set TMPDIR to a folder that all nodes share"});
    }
    if (!exists(variable_or(launch_.variables, wire::k_file_log_variable, ""))) {
      inject_tree_hook(launch_.variables, scratch, order_.own_tree, order_.other_tree);
    }
  }

  Capture capture() {
    Capture capture{.cuda = order_.cuda, .stacks = order_.kind == RunKind::origins};
    if (order_.workload.window.max_steps) {
      capture.goal = {order_.workload.window};
      // Its peers would fail or hang without it, before they had their own steps.
      capture.may_end = [this, is_ready = false]() mutable {
        if (!std::exchange(is_ready, true)) {
          RunFolder::put(folder_.file(id_, Step::ready), "");
        }
        return lease_.word() == Word::end;
      };
    }
    return capture;
  }

  Part measure() {
    const bool on_gpu = order_.cuda != Capture::Cuda::none;
    if (const std::optional<Problem> problem = on_gpu ? why_no_tracing() : std::nullopt) {
      throw InvalidRun(*problem);
    }
    keep_spool_local();
    const TemporaryFolder scratch;
    leave_gate();
    keep_to_own_tree(scratch.path());
    launch_.must_stop = [this](pid_t) { return lease_.word() == Word::over; };
    std::optional<DeviceWatch> watch;
    if (on_gpu && !nvml::installed_gpus().empty()) {
      watch.emplace(visible_gpus(nvml::installed_gpus(), launch_.variables),
                    order_.workload.watch_device);
    }
    const int done_before = parts_done();
    Recording recording = record(launch_, capture());
    exit_ = recording.exit;
    if (!exit_.succeeded()) {
      throw InvalidRun(describe_failure(exit_, launch_, "the workload"));
    }
    if (watch) {
      watch->finish({&recording, 1});
    }
    const std::vector<GpuUse> uses = watch ? watch->uses(recording) : std::vector<GpuUse>();
    Part part = summarise_part(
        order_, Launcher(order_.workload, {}, {}, {}).without_secrets(std::move(recording.trace)));
    if (order_.kind == RunKind::traced) {
      sample_yardstick(part.sample);
    }
    part.tenure = {done_before, std::max(done_before, parts_done())};
    part.gpu_uses = uses;
    part.provenance.unfinished = exit_.leftovers.unfinished;
    part.was_ended = recording.was_ended;
    return part;
  }

  std::string id_ = unique_id();
  RunFolder folder_;
  Lease lease_;
  Launch launch_;
  Order order_;
  /// Until there is another.
  Exit exit_{.ending = Exit::Ending::no_program};
};

}  // namespace

int run_as_node(const NodeRequest& request, const std::function<void(std::string_view)>& notify) {
  const Variables variables = current_variables();
  const std::string name = name_of_node(request, variables);
  const std::string folder = variable_or(variables, k_run_variable, "");
  if (folder.empty()) {
    if (!variables.contains(k_in_part_variable)) {
      notify(fmt::format("{}{}{} is not set, so its command is not measured", name, k_stray_node,
                         k_run_variable));
    }
    become(request.command);
  }
  defer_interrupts();
  try {
    return Node(request, name, folder, variables).run();
  } catch (const Error& error) {
    throw InvalidRun({fmt::format("{}{}{}", name, k_stray_node, error.what()), error.hint()});
  }
}

}  // namespace perfgate

#include "framework/runner/nodes/launchers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <sstream>

#include "framework/base/text.hpp"
#include "framework/runner/process/shell_tokens.hpp"

namespace perfgate {
namespace {

struct NumberingVariables {
  const char* index;
  const char* size;
  /// If named, it must be set, and tells one call from another.
  const char* call = nullptr;
};

/// torchrun and mpirun are often started by srun, and inherit its variables. Scripts set the last
/// two by hand for a torchrun that is yet to start, so those count only where nothing else does.
constexpr auto k_numbering_variables = std::to_array<NumberingVariables>({
    {"RANK", "WORLD_SIZE", "TORCHELASTIC_RUN_ID"},
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "PMIX_NAMESPACE"},
    {"PMI_RANK", "PMI_SIZE"},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_STEP_ID"},
    {"RANK", "WORLD_SIZE"},
});

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

std::string_view program_name(std::string_view word) {
  return word.substr(word.rfind('/') + 1);
}

/// Without assignments, and programs that only start another, with their flags and times.
std::span<const std::string_view> from_program(std::span<const std::string_view> words) {
  const auto leads_up = [](std::string_view word) {
    return word.empty() || word.find('=') != std::string_view::npos || word[0] == '-' ||
           std::isdigit(static_cast<unsigned char>(word[0])) != 0 ||
           is_among(program_name(word), {"env", "exec", "nice", "sudo", "time", "timeout"});
  };
  return {std::ranges::find_if_not(words, leads_up), words.end()};
}

std::string text_of_process(pid_t process, std::string_view topic) {
  std::ostringstream text;
  text << std::ifstream(fmt::format("/proc/{}/{}", process, topic)).rdbuf();
  return std::move(text).str();
}

}  // namespace

std::vector<Numbering> numberings_in(const Variables& variables) {
  const auto text = [&](const char* name) {
    return variables.contains(name) ? variables.at(name) : "";
  };
  std::vector<Numbering> found;
  for (const auto& [index_name, size_name, call] : k_numbering_variables) {
    const std::optional<int> index = parse_digits<int>(text(index_name));
    const std::optional<int> size = parse_digits<int>(text(size_name));
    if (index && size && *index < *size && (call == nullptr || variables.contains(call))) {
      found.push_back(
          {fmt::format("{} {}", size_name, call != nullptr ? text(call) : ""), *index, *size});
    }
  }
  return found;
}

int torchrun_nodes(std::span<const std::string> command) {
  const auto torchrun = std::ranges::find_if(command, [](const std::string& word) {
    return is_among(program_name(word), {"torchrun", "torch.distributed.run"});
  });
  constexpr std::string_view flag = "--nnodes";
  for (auto word = torchrun; word != command.end(); ++word) {
    if (*word == flag && word + 1 != command.end()) {
      return parse_digits<int>(word[1]).value_or(0);
    }
    if (word->starts_with(flag) && word->size() > flag.size()) {
      return parse_digits<int>(word->substr(flag.size() + 1)).value_or(0);
    }
  }
  return 0;
}

LauncherWatch::LauncherWatch(std::span<const std::string> command) {
  const bool is_script = command.size() >= 3 && command[0].ends_with("sh") && command[1] == "-c";
  const std::vector<std::string_view> words =
      is_script ? shell_tokens(command[2])
                : std::vector<std::string_view>(command.begin(), command.end());
  // Later commands of a script may never run.
  const auto ends_command = [](std::string_view word) {
    return is_among(word, {";", "\n", "&", "&&", "||", "|"});
  };
  examine({words.begin(), std::ranges::find_if(words, ends_command)});
}

void LauncherWatch::look(pid_t supervisor) {
  // Looks take time from the program, which by then is being measured.
  constexpr int first_looks = 20;
  ++looks_;
  if (looks_ > first_looks && looks_ % 5 != 0) {
    return;
  }
  std::vector<pid_t> unseen{supervisor};
  while (!unseen.empty() && of_job_.empty()) {
    const pid_t process = unseen.back();
    unseen.pop_back();
    const std::string children = text_of_process(process, fmt::format("task/{}/children", process));
    for (const std::string_view child : split_at_any(children, " ")) {
      unseen.push_back(parse_digits<pid_t>(child).value_or(0));
      const std::string line = text_of_process(unseen.back(), "cmdline");
      examine(split_at_any(line, std::string_view("\0 ", 2)));
    }
  }
}

void LauncherWatch::examine(std::span<const std::string_view> words) {
  words = from_program(words);
  if (words.empty()) {
    return;
  }
  const std::string_view program = program_name(words[0]);
  const auto has = [&](std::initializer_list<std::string_view> wanted) {
    return std::ranges::any_of(words.subspan(1), [&](std::string_view word) {
      return is_among(program_name(word), wanted);
    });
  };
  // These are the daemons that an MPI has ssh or srun start on other nodes.
  if (has({"orted", "prted", "hydra_pmi_proxy"})) {
    of_job_ = "mpirun";
  } else if (is_among(program, {"srun", "sbatch"})) {
    of_job_ = program;
  } else if (is_among(program, {"docker", "podman", "nerdctl"}) && has({"run", "exec"}) &&
             !has({"-d", "--detach"})) {
    of_one_ = program;
  }
}

std::optional<Problem> LauncherWatch::forgotten_wrapper(bool worked_here) const {
  const std::string& launcher = of_job_.empty() && !worked_here ? of_one_ : of_job_;
  if (launcher.empty()) {
    return std::nullopt;
  }
  return Problem{
      fmt::format("what {} starts cannot be measured from outside, and no 'perfgate node' reported",
                  launcher),
      fmt::format("have {} start 'perfgate node -- COMMAND' in place of COMMAND{}", launcher,
                  launcher == "sbatch" ? ", and give it --wait" : "")};
}

}  // namespace perfgate

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <array>
#include <memory>

#include "framework/cli/commands.hpp"
#include "framework/cli/common_flags.hpp"
#include "framework/cli/console.hpp"
#include "framework/doctor/examine.hpp"
#include "framework/doctor/opinion.hpp"
#include "framework/model/report.hpp"
#include "framework/runner/process/interrupt.hpp"
#include "reporters/text_table.hpp"

namespace perfgate::cli {
namespace {

constexpr std::size_t k_remark_width = 72;

std::string render_opinion(const doctor::Opinion& opinion, Colour colour) {
  static constexpr std::array tones{Tone::good, Tone::warning, Tone::faint, Tone::bad};
  TextTable table = TextTable::plain(3);
  for (const doctor::Remark& remark : opinion.remarks) {
    TextTable::Cell health{std::string(doctor::k_health_names.of(remark.health)),
                           tones.at(static_cast<std::size_t>(remark.health))};
    TextTable::Cell part{remark.part, Tone::strong};
    for (const std::string& line : wrap(remark.state, k_remark_width)) {
      table.add_row({std::exchange(health, {}), std::exchange(part, {}), {line}});
    }
    for (const std::string& line :
         wrap(remark.remedy.empty() ? "" : "hint: " + remark.remedy, k_remark_width)) {
      table.add_row({{}, {}, {line}});
    }
  }
  return table.render(colour) +
         (opinion.can_gate ? "\nA GPU gate can work here.\n"
                           : "\nA GPU gate cannot work here. Host workloads, recorded traces and "
                             "reports need no GPU.\n");
}

int print_opinion(Nanos timeout) {
  defer_interrupts();
  const doctor::Opinion opinion = doctor::form_opinion(doctor::examine(timeout));
  print(render_opinion(opinion, stdout_colour()));
  return static_cast<int>(opinion.can_gate ? ExitCode::passed : ExitCode::invalid);
}

Action define_doctor(CLI::App& app) {
  const auto timeout = std::make_shared<std::string>("30s");
  app.add_option("--timeout", *timeout, "How long the driver gets for each step (default: 30s)")
      ->type_name("TIME");
  return
      [timeout](const Program&) { return print_opinion(time_of("--timeout", *timeout, "2min")); };
}

}  // namespace

Subcommand doctor_command() {
  return {"doctor", "Check that this machine can gate a GPU, and say how to mend it",
          define_doctor};
}

}  // namespace perfgate::cli

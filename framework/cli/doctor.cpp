#include <CLI/CLI.hpp>

#include <array>
#include <memory>

#include "framework/cli/commands.hpp"
#include "framework/cli/common_flags.hpp"
#include "framework/cli/console.hpp"
#include "framework/doctor/examine.hpp"
#include "framework/doctor/opinion.hpp"
#include "framework/model/report.hpp"
#include "framework/runner/process/interrupt.hpp"

namespace perfgate::cli {
namespace {

doc::Blocks opinion_page(const doctor::Opinion& opinion) {
  static constexpr std::array tones{Tone::good, Tone::warning, Tone::faint, Tone::bad};
  doc::Table table{.columns = {{}, {}, {.place = doc::Column::Place::wrapped}}};
  for (const auto& [part, health, state, remedy] : opinion.remarks) {
    const Tone tone = tones.at(static_cast<std::size_t>(health));
    table.rows.push_back(
        {doc::Text(doctor::k_health_names.of(health), tone), doc::Text(part, Tone::strong), state});
    if (!remedy.empty()) {
      table.rows.push_back({{}, {}, "hint: " + remedy});
    }
  }
  return {std::move(table),
          doc::Paragraph{opinion.can_gate ? "A GPU gate can work here."
                                          : "A GPU gate cannot work here. Host workloads, recorded "
                                            "traces and reports need no GPU."}};
}

int print_opinion(Nanos timeout) {
  defer_interrupts();
  const doctor::Opinion opinion = doctor::form_opinion(doctor::examine(timeout));
  print(opinion_page(opinion));
  return static_cast<int>(opinion.can_gate ? ExitCode::passed : ExitCode::invalid);
}

}  // namespace

Action define_doctor(CLI::App& app) {
  const auto timeout = std::make_shared<std::string>("30s");
  app.add_option("--timeout", *timeout, "How long the driver gets for each step (default: 30s)")
      ->type_name("TIME");
  return
      [timeout](const Program&) { return print_opinion(time_of("--timeout", *timeout, "2min")); };
}

}  // namespace perfgate::cli

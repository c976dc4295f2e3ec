#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <memory>

#include "framework/base/text.hpp"
#include "framework/cli/commands.hpp"
#include "framework/cli/common_flags.hpp"
#include "framework/cli/console.hpp"
#include "framework/importers/import.hpp"
#include "framework/model/masking.hpp"
#include "framework/system/atomic_file.hpp"
#include "reporters/export/exporter.hpp"

namespace perfgate::cli {
namespace {

struct ExportFlags {
  std::string file;
  std::string format;
  std::string output;
};

const Exporter& exporter_named(const std::string& format) {
  for (const Exporter& exporter : all_exporters()) {
    if (exporter.name == lower_case(format)) {
      return exporter;
    }
  }
  throw Error("--format", fmt::format("unknown format '{}'", format),
              suggest(format, names_of(all_exporters())));
}

int export_trace(const ExportFlags& flags) {
  const Exporter& exporter = exporter_named(flags.format);
  if (std::error_code ignored; std::filesystem::equivalent(flags.file, flags.output, ignored)) {
    throw Error(flags.output, "the export would replace its own source", "choose another name");
  }
  if (flags.output == "-") {
    throw Error("--output", "an export cannot go to standard output", "name a file");
  }
  check_writable(flags.output);
  Trace trace = import_file(flags.file);
  mask_secrets(trace, Secrets());
  if (trace.captured.has(Activity::benchmarks) ||
      trace.captured == Activities{Activity::counters}) {
    throw Error(flags.file, "this file holds results, but no events to export",
                "'perfgate stats --format csv' or 'json' prints them");
  }
  save_export(exporter, trace, flags.output);
  warn_of_losses(trace);
  say("wrote " + flags.output);
  return 0;
}

}  // namespace

Action define_export(CLI::App& app) {
  const auto flags = std::make_shared<ExportFlags>();
  add_path_operand(app, "TRACE", flags->file, "A file of any kind that 'perfgate list' shows");
  offer_choices(app.add_option("--format", flags->format, "The kind of file to write"),
                names_of(all_exporters()))
      ->required();
  add_path_flag(app, "-o,--output", "FILE", flags->output,
                "The file to write; gzipped if it ends in .gz")
      ->required();
  return [flags](const Program&) { return export_trace(*flags); };
}

}  // namespace perfgate::cli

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
      (trace.captured != Activities{} &&
       Activities{Activity::counters, Activity::tallies}.covers(trace.captured))) {
    throw Error(flags.file, "this file holds results, but no events to export",
                "'perfgate stats --format csv' or 'json' prints them");
  }
  save_export(exporter, trace, flags.output);
  warn_of_losses(trace);
  say("wrote " + flags.output);
  return 0;
}

constexpr std::string_view k_export_details = R"(
- `chrome` has the PyTorch profiler's categories, a track for each stream and thread, flows from
  launches to their work, counters, and each kernel's ranges in `args.NVTXRegions`.
- `sqlite` has Nsight Systems' tables, such as `CUPTI_ACTIVITY_KIND_KERNEL`, `_MEMCPY`,
  `_MEMSET`, `_GRAPH_TRACE` and `_RUNTIME`, `NVTX_EVENTS`, `OSRT_API` and `StringIds`. What has
  no place there is in `PERFGATE_*` tables. Only this format holds the profiled command line.
- `csv` has a row for each kernel, copy, memset and whole graph, with its launch shape and
  ranges. `count` is the number of copies in a batch.

perfgate reads `chrome`, and `sqlite` that is not gzipped, back with the same counts, bytes,
times, ranks and losses. Stacks are not exported, and bytes that are not UTF-8 become U+FFFD.
Benchmark results and nvprof counters have no events, so print those with `stats --format csv`.
)";

}  // namespace

Action define_export(CLI::App& app) {
  add_details(app, k_export_details);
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

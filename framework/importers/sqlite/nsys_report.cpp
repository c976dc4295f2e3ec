#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <string>
#include <vector>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/importers/sqlite/database_file.hpp"
#include "framework/importers/sqlite/importers.hpp"
#include "framework/system/process.hpp"

namespace perfgate {
namespace {

std::vector<std::string> export_command(const Path& report, const Path& output) {
  return {"nsys", "export", "--type", "sqlite", "--output", output.string(), report.string()};
}

/// The report under a name that nsys takes for one, and never for an option.
Path with_report_suffix(const Path& report, const Path& folder) {
  if (report.extension() == ".nsys-rep" || report.extension() == ".qdrep") {
    return std::filesystem::absolute(report);
  }
  std::filesystem::create_symlink(std::filesystem::absolute(report), folder / "report.nsys-rep");
  return folder / "report.nsys-rep";
}

Trace read_nsys_report(const Path& report) {
  require_unpacked(report);
  const TemporaryFolder folder;
  const Path output = folder.path() / "report.sqlite";
  const Path log_path = folder.path() / "nsys.log";
  const Descriptor log = open_file(log_path, O_WRONLY | O_CREAT);
  const Descriptor nothing = open_file("/dev/null", O_RDONLY);

  pid_t child = 0;
  try {
    child = spawn(
        export_command(with_report_suffix(report, folder.path()), output), current_variables(),
        {{nothing.get(), STDIN_FILENO}, {log.get(), STDOUT_FILENO}, {log.get(), STDERR_FILENO}});
  } catch (const Error&) {
    const Path beside = Path(report).replace_extension(
        report.extension() == ".sqlite" ? ".export.sqlite" : ".sqlite");
    throw Error("", "only nsys can read an Nsight Systems report, and there is none in PATH",
                "where it is installed, run: " + shell_join(export_command(report, beside)));
  }
  if (wait_for(child) != 0 || !std::filesystem::exists(output)) {
    // Its progress bar redraws one line.
    const std::string tail = read_tail(log_path, 3);
    const std::string said = replace_all(printable(trim(split(tail, '\r').back())), "\n", " ");
    throw Error("", fmt::format("nsys export failed{}{}", said.empty() ? "" : ": ", said),
                "check that the report is whole, that this nsys is no older than the one that "
                "recorded it, and that TMPDIR has free space");
  }
  return nsys_importer().read(output);
}

bool is_nsys_report(const Candidate& file) {
  return file.head.starts_with("NVIDIA Tegra Profiler Report");
}

}  // namespace

Importer nsys_report_importer() {
  return {.name = "nsys-rep",
          .summary = "Nsight Systems report; needs nsys in PATH",
          .recognises = is_nsys_report,
          .read = read_nsys_report};
}

}  // namespace perfgate

#include "framework/importers/import.hpp"

#include <array>
#include <string_view>
#include <vector>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/formats/trace_file.hpp"
#include "framework/formats/trace_limits.hpp"
#include "framework/importers/chrome/jax.hpp"
#include "framework/importers/chrome/pytorch.hpp"
#include "framework/importers/common/input.hpp"
#include "framework/importers/sqlite/importers.hpp"
#include "framework/importers/text/importers.hpp"

namespace perfgate {
namespace {

constexpr std::size_t k_head_size = std::size_t{256} * 1024;

Importer own_trace_importer() {
  return {"perfgate", "A trace from 'perfgate profile'",
          [](const Candidate& file) { return file.head.starts_with(k_trace_magic); }, read_trace};
}

/// A file that is easily taken for one that we read, by its first bytes.
struct NearMiss {
  std::string_view start;
  const char* cause;
  const char* remedy;
};

constexpr auto k_near_misses = std::to_array<NearMiss>({
    {"\xFF\xFE", "the file is UTF-16", "save it as UTF-8"},
    {"\xFE\xFF", "the file is UTF-16", "save it as UTF-8"},
    {"PK\x03\x04", "this is a zip archive", "unpack it with unzip"},
    {"\x28\xB5\x2F\xFD", "the file is compressed with zstd", "unpack it with unzstd"},
    {"\xFD\x37zXZ", "the file is compressed with xz", "unpack it with unxz"},
    {"BZh", "the file is compressed with bzip2", "unpack it with bunzip2"},
    {std::string_view("NVR\0", 4), "this is a report of Nsight Compute",
     "convert it with 'ncu --csv --page raw --import FILE'"},
    {"{\n  \"schema\": ",
     "this looks like a report or a baseline of perfgate's, which holds no trace",
     "record traces with 'perfgate profile', or compare with a baseline by 'perfgate run'"},
    {"kind,name,short_name,", "a CSV export holds too little of its trace to be read back",
     "export with --format sqlite or chrome"},
});

[[noreturn]] void refuse(const Candidate& file) {
  const std::string_view head = file.head;
  if (trim(head).empty()) {
    throw Error("", "the file is empty", "check that the program that writes it ran to its end");
  }
  for (const auto& [start, cause, remedy] : k_near_misses) {
    if (head.starts_with(start)) {
      throw Error("", cause, remedy);
    }
  }
  // The program's own output can come first.
  if (head.find("name,iterations,real_time,") != std::string_view::npos ||
      head.find(" CPU   Iterations") != std::string_view::npos) {
    throw Error("", "these Google Benchmark results are not JSON",
                "write them with --benchmark_out=FILE --benchmark_out_format=json");
  }
  throw Error("", "the file is of no kind that perfgate reads, or is cut short at its start",
              "'perfgate list' shows the kinds");
}

Trace import_by_content(const Path& path) {
  // A file is read twice, which a pipe would not survive.
  if (std::filesystem::exists(path) && !std::filesystem::is_regular_file(path)) {
    throw Error("", "this is not a regular file",
                "name a file, or a quoted glob where one is taken");
  }
  const Candidate file{path, Input(path).read(k_head_size)};
  for (const Importer& importer : all_importers()) {
    if (importer.recognises(file)) {
      Trace trace = importer.read(path);
      check_limits(trace);
      return trace;
    }
  }
  refuse(file);
}

}  // namespace

std::span<const Importer> all_importers() {
  static const std::vector<Importer> importers{
      own_trace_importer(), nsys_importer(), nsys_report_importer(), nvprof_database_importer(),
      jax_importer(), pytorch_importer(), proton_importer(),
      // A profiler's log can hold the JSON that a benchmark printed.
      ncu_log_importer(), nvprof_log_importer(), nsys_stats_importer(), pytest_benchmark_importer(),
      nvbench_importer(), google_benchmark_importer()};
  return importers;
}

Trace import_file(const Path& path) {
  return at_place(path.string(), [&] { return import_by_content(path); });
}

}  // namespace perfgate

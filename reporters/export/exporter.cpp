#include "reporters/export/exporter.hpp"

#include <fcntl.h>
#include <zlib.h>

#include <array>
#include <cerrno>
#include <memory>
#include <string>

#include "framework/base/error.hpp"
#include "reporters/export/chrome/chrome.hpp"
#include "reporters/export/sqlite/sqlite.hpp"
#include "reporters/stats/operations_csv.hpp"

namespace perfgate {
namespace {

void write_gzipped(const Path& source, const Path& target) {
  const Descriptor plain = open_file(source, O_RDONLY);
  std::unique_ptr<gzFile_s, int (*)(gzFile)> packed(::gzopen(target.c_str(), "wbe"), ::gzclose);
  std::string block(std::size_t{256} * 1024, '\0');
  bool written = packed != nullptr;
  while (const std::size_t size =
             written ? read_some(plain, block.data(), block.size(), source) : 0) {
    written = ::gzfwrite(block.data(), 1, size, packed.get()) == size;
  }
  if (!written || ::gzclose(packed.release()) != Z_OK) {
    throw Error("", "cannot write: " + system_message(errno), "check that the disk has free space");
  }
}

}  // namespace

std::span<const Exporter> all_exporters() {
  static constexpr auto exporters = std::to_array<Exporter>({
      {"chrome", "Chrome trace JSON, for Perfetto and PyTorch's tools", write_chrome_trace},
      {"sqlite", "SQLite with Nsight Systems' table and column names", write_sqlite},
      {"csv", "A row for each kernel, copy, memset and graph, for spreadsheets and pandas",
       write_operations_csv},
  });
  return exporters;
}

void save_export(const Exporter& exporter, const Trace& trace, const Path& path) {
  AtomicFile output(path);
  at_place(path.string(), [&] {
    if (path.extension() != ".gz") {
      exporter.write(trace, output);
      return;
    }
    // SQLite cannot write a stream, so the export passes through a draft that is never committed.
    AtomicFile plain(path);
    exporter.write(trace, plain);
    write_gzipped(plain.draft(), output.draft());
  });
  output.commit();
}

}  // namespace perfgate

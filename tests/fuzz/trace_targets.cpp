#include <zstd.h>

#include <algorithm>
#include <fstream>

#include "framework/formats/spool/spool.hpp"
#include "framework/formats/trace_file.hpp"
#include "framework/formats/trace_limits.hpp"
#include "framework/importers/import.hpp"
#include "framework/system/atomic_file.hpp"
#include "reporters/export/chrome/chrome.hpp"
#include "tests/framework/formats/spool_builder.hpp"
#include "tests/fuzz/stages.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::fuzz {
namespace {

using namespace std::chrono_literals;

/// A file with `contents`, alone in its folder, until the next call.
Path scratch_file(std::string_view contents) {
  static const TemporaryFolder folder;
  Path file = folder.path() / (std::string("1") + wire::k_spool_extension);
  std::filesystem::remove(file);
  std::ofstream(file) << contents;
  return file;
}

/// Steps of a training loop on two GPUs, with the marks of the Python hook.
Trace training() {
  test::TraceBuilder builder;
  builder.usage({{0ns, 900ns}, 700ns, 4096});
  for (const std::uint32_t rank : {0U, 1U}) {
    builder.process(100 + rank).device(rank).rank(static_cast<int>(rank));
    builder.range("DataLoader.__next__", 10ns, 90ns)
        .own_mark("DataLoader num_workers=1 workers=7 site=train.py:5", 80ns)
        .range("Optimizer.step", 100ns, 200ns)
        .launch("_Z4gemmPf", 110ns, 120ns, 300ns)
        .call("cudaMemcpy", 210ns, 400ns)
        .copy(CopyKind::d2h, 64, 310ns, 390ns)
        .memory(4096, 105ns);
  }
  return builder.build();
}

void fuzz_import(std::string_view input) {
  measure(import_file(scratch_file(input)));
}

/// The input is a version and what the frame holds, since a changed frame fails its checksum.
void fuzz_trace(std::string_view input) {
  const std::string_view fields = input.substr(input.empty() ? 0 : 1);
  std::string frame(ZSTD_compressBound(fields.size()), '\0');
  frame.resize(ZSTD_compress(frame.data(), frame.size(), fields.data(), fields.size(), 1));
  fuzz_import(std::string(k_trace_magic).append(input.substr(0, 1)).append(frame));
}

std::vector<std::string> trace_seeds() {
  std::vector<std::string> seeds = source_files("tests/fixtures/formats/*.trace");
  const Path path = scratch_file("");
  AtomicFile file(path);
  write_trace(file, training());
  seeds.push_back(read_file(path));
  for (std::string& seed : seeds) {
    const std::string frame = seed.substr(k_trace_magic.size() + 1);
    std::string fields(std::size_t{1} << 16U, '\0');
    fields.resize(ZSTD_decompress(fields.data(), fields.size(), frame.data(), frame.size()));
    seed = seed.substr(k_trace_magic.size(), 1).append(fields);
  }
  return seeds;
}

/// The input is the header and one chunk, each without the zeros that fill it up.
void fuzz_spool(std::string_view input) {
  std::string file(2 * wire::k_chunk_size, '\0');
  input.remove_prefix(input.copy(file.data(), sizeof(wire::FileHeader)));
  input.copy(&file[wire::k_chunk_size], wire::k_chunk_size);
  Trace trace = read_spool(scratch_file(file).parent_path(), 1000ns);
  trace.captured = {Activity::kernels, Activity::copies, Activity::calls,
                    Activity::memory,  Activity::ranges, Activity::os_calls};
  check_limits(trace);
  measure(std::move(trace));
}

std::vector<std::string> spool_seeds() {
  using Edge = wire::Range::Edge;
  test::SpoolBuilder spool;
  spool.add(wire::CudaStart{13000}).add(wire::Device{}, "Example GPU").edge(Edge::push, 2, "step");
  spool.call("cuLaunchKernel", 5, 1).kernel({10, 20, 0, 7, 1});
  spool.call("cuMemcpyAsync", 7, 2).add(wire::Copy{{30, 40, 0, 7, 2}, 4096, 1, 1, 3});
  spool.add(wire::Memset{{50, 60}, 16}).add(wire::Memory{3, 4096}).add(wire::OsCall{8, 9}, "poll");
  spool.edge(Edge::start, 61, "load", "data", 4).edge(Edge::end, 62, "", "", 4);
  spool.edge(Edge::mark, 65, "m").edge(Edge::pop, 70).flushed();
  const std::string file = spool.bytes();
  const std::string records = file.substr(wire::k_chunk_size);
  return {file.substr(0, sizeof(wire::FileHeader)) +
          records.substr(0, records.find_last_not_of('\0') + 1)};
}

std::vector<std::string> chrome_seeds() {
  const Path path = scratch_file("");
  AtomicFile file(path);
  write_chrome_trace(training(), file);
  file.commit();
  std::vector<std::string> seeds = source_files("tests/fuzz/seeds/pytorch*");
  seeds.push_back(read_file(path));
  return seeds;
}

}  // namespace

std::vector<Target> trace_targets() {
  return {{"trace", trace_seeds, fuzz_trace},
          {"spool", spool_seeds, fuzz_spool},
          {"chrome", chrome_seeds, fuzz_import},
          {"nvprof", [] { return source_files("tests/fuzz/seeds/nvprof-*.csv"); }, fuzz_import},
          {"google-benchmark", [] { return source_files("tests/fuzz/seeds/google-benchmark*"); },
           fuzz_import},
          {"jax", [] { return source_files("tests/fuzz/seeds/jax.json"); }, fuzz_import},
          {"ncu", [] { return source_files("tests/fuzz/seeds/ncu-*.csv"); }, fuzz_import},
          {"nsys-stats", [] { return source_files("tests/fuzz/seeds/nsys-*.csv"); }, fuzz_import},
          {"proton", [] { return source_files("tests/fuzz/seeds/proton.hatchet"); }, fuzz_import},
          {"pytest-benchmark",
           [] { return source_files("tests/fuzz/seeds/pytest-benchmark.json"); }, fuzz_import},
          {"nvbench", [] { return source_files("tests/fuzz/seeds/nvbench.json"); }, fuzz_import}};
}

}  // namespace perfgate::fuzz

#include "tests/bench/synthetic_spool.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <map>
#include <random>
#include <variant>

#include "probes/wire/markers.hpp"
#include "probes/wire/records.hpp"

namespace perfgate::bench {
namespace {

/// Gives each thread the next free chunk when its own is full, as the probe does.
class ChunkWriter {
 public:
  explicit ChunkWriter(const Path& path) : file_(path, std::ios::binary) {
    file_.exceptions(std::ios::failbit | std::ios::badbit);
  }

  template <typename Body>
  void add(std::uint32_t thread, const Body& body, std::string_view text = "") {
    const std::size_t size = sizeof(wire::Head) + sizeof body + text.size();
    Chunk& chunk = chunks_[thread];
    if (chunk.bytes.size() + size > wire::k_chunk_size) {
      store(chunk);
    }
    if (chunk.bytes.empty()) {
      chunk.number = header_.chunks++;
    }
    const wire::Head head{Body::k_type, static_cast<std::uint16_t>(size), thread};
    chunk.bytes.append(raw(head)).append(raw(body)).append(text);
    chunk.bytes.resize(wire::padded(chunk.bytes.size()));
    ++records_;
  }

  void close() {
    header_.mapped_chunks = header_.chunks;
    chunks_[0].bytes = raw(header_);
    for (auto& [thread, chunk] : chunks_) {
      store(chunk);
    }
    file_.close();
  }

  std::size_t records() const { return records_; }

 private:
  struct Chunk {
    std::size_t number = 0;
    std::string bytes;
  };

  template <typename Value>
  static std::string_view raw(const Value& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
  }

  void store(Chunk& chunk) {
    chunk.bytes.resize(wire::k_chunk_size);
    file_.seekp(static_cast<std::streamoff>(chunk.number * wire::k_chunk_size)) << chunk.bytes;
    chunk.bytes.clear();
  }

  std::ofstream file_;
  wire::FileHeader header_{.process = 4000};
  std::map<std::uint32_t, Chunk> chunks_;
  std::size_t records_ = 0;
};

enum Thread : std::uint32_t { main_thread = 4000, backward_thread, cupti_thread };
enum Api : std::uint16_t { launch = 1, replay, upload, download, fill, wait, allocate, release };
constexpr std::array k_api_names{"cuLaunchKernel",       "cuGraphLaunch",   "cuMemcpyHtoDAsync_v2",
                                 "cuMemcpyDtoHAsync_v2", "cuMemsetD8Async", "cuStreamSynchronize",
                                 "cuMemAllocAsync",      "cuMemFreeAsync"};
constexpr std::uint32_t k_first_kernel = 100;
constexpr std::uint32_t k_kernel_names = 40;
constexpr wire::Time k_start = 1'800'000'000'000'000'000;

/// One in four is a GEMM; the others are mangled, and as long as PyTorch's.
std::string kernel_name(std::uint32_t index) {
  if (index % 4 == 0) {
    return fmt::format(
        "sm90_xmma_gemm_bf16bf16_bf16f32_f32_tn_n_tilesize{}x128x64_warpgroupsize1x1x1_execute_"
        "segment_k_off_kernel__5x_cublas",
        32 + 8 * index);
  }
  const std::string functor = fmt::format("CUDAFunctor_{:c}{:c}", 'a' + index / 8, 'a' + index % 8);
  return fmt::format(
      "_ZN2at6native29vectorized_elementwise_kernelILi4ENS0_13BinaryFunctorIN3c108BFloat16ES4_S4_"
      "NS0_15binary_internal{}{}IfEEEESt5arrayIPcLm3EEEEviT0_T1_",
      functor.size(), functor);
}

/// A process with a host clock and two streams, whose work CUPTI delivers in batches.
class Simulation {
 public:
  explicit Simulation(ChunkWriter& out) : out_(&out) {
    out.add(main_thread, wire::CudaStart{13'000});
    out.add(main_thread, wire::Device{}, "NVIDIA H100 80GB HBM3");
    for (std::uint32_t id = launch; const char* name : k_api_names) {
      out.add(main_thread, wire::Name{id++}, name);
    }
    for (std::uint32_t index = 0; index < k_kernel_names; ++index) {
      out.add(cupti_thread, wire::Name{k_first_kernel + index}, kernel_name(index));
    }
  }

  void training_step() {
    range("DataLoader.__next__", wire::k_own_domain, [&] { now_ += around(200'000); });
    copy(upload);
    range("forward", "", [&] { layers(main_thread, 16); });
    range("backward", "", [&] { layers(backward_thread, 20); });
    range(wire::k_optimizer_step, wire::k_own_domain, [&] { layers(main_thread, 4); });
    copy(download);
    synchronise();
  }

  void graph_replay() {
    range("decode", "", [&] {
      copy(upload);
      call(main_thread, replay);
      for (std::uint32_t node = 1; node <= 500; ++node) {
        kernel(node, 1);
      }
      copy(download);
      synchronise();
    });
    now_ += around(50'000);
  }

  Interval exit() {
    deliver();
    out_->add(main_thread, wire::CudaEnd{now_});
    return {Nanos(k_start), Nanos(now_)};
  }

 private:
  wire::Time around(wire::Time mean) {
    return mean * 3 / 4 + static_cast<wire::Time>(random_()) % (mean / 2);
  }

  template <typename Body>
  void range(std::string_view name, std::string_view domain, Body body,
             Thread thread = main_thread) {
    const auto size = static_cast<std::uint16_t>(domain.size());
    out_->add(thread, wire::Range{now_ += 100, 0, wire::Range::Edge::push, size},
              std::string(domain).append(name));
    body();
    out_->add(thread, wire::Range{now_ += 100, 0, wire::Range::Edge::pop, size}, domain);
  }

  void layers(Thread thread, std::uint32_t count) {
    for (std::uint32_t number = 0; number < count; ++number) {
      range(fmt::format("layer {}", number), "", [&] { layer(thread, number); }, thread);
    }
  }

  void layer(Thread thread, std::uint32_t number) {
    constexpr std::uint64_t scratch = 1 << 20;
    constexpr std::uint64_t scratch_address = 0x7F00'0000'0000;
    call(thread, allocate);
    pending_.emplace_back(wire::Memory{now_, scratch, scratch_address});
    call(thread, fill);
    pending_.emplace_back(wire::Memset{run(0, 1'000), scratch});
    for (std::uint32_t index = 0; index < 25; ++index) {
      call(thread, launch);
      kernel(25 * number + index, 0);
    }
    call(thread, release);
    pending_.emplace_back(
        wire::Memory{now_, scratch, scratch_address, 0, 0, wire::Memory::Kind::freed});
  }

  void call(Thread thread, Api api, wire::Time until = 0) {
    const wire::Time start = now_ + around(5'000);
    now_ = std::max(until, start + around(3'000));
    out_->add(thread, wire::Call{start, now_, ++correlation_, api, 1});
  }

  void synchronise() {
    call(main_thread, wait, std::ranges::max(free_at_));
    if (pending_.size() > 20'000) {
      deliver();
    }
  }

  wire::Work run(std::uint32_t stream, wire::Time length, std::uint32_t graph = 0) {
    const wire::Time start = std::max(now_ + 2'000, free_at_.at(stream) + around(1'000));
    free_at_.at(stream) = start + around(length);
    return {start, free_at_.at(stream), 0, 7 + stream, correlation_, graph};
  }

  void kernel(std::uint32_t position, std::uint32_t graph) {
    const std::uint32_t index = position * 7 % k_kernel_names;
    const wire::Work work = run(position % 50 == 0 ? 1 : 0, index % 4 == 0 ? 14'000 : 2'500, graph);
    pending_.emplace_back(wire::Kernel{.work = work,
                                       .name = k_first_kernel + index,
                                       .graph_node = graph * position,
                                       .grid = {128U << position % 3, 1, 1},
                                       .block = {256, 1, 1},
                                       .registers = 32});
  }

  void copy(Api api) {
    // CUPTI's numbers for the directions, and for pinned and device memory.
    constexpr std::array<std::uint8_t, 3> to_device{1, 2, 3};
    constexpr std::array<std::uint8_t, 3> to_host{2, 3, 2};
    const auto [kind, from, to] = api == upload ? to_device : to_host;
    call(main_thread, api);
    pending_.emplace_back(wire::Copy{run(0, 4'000), 1 << 16, kind, from, to});
  }

  /// One record in eight changes places with one up to 16 before it.
  void deliver() {
    for (std::size_t at = 16; at < pending_.size(); at += 8) {
      std::swap(pending_[at], pending_[at - 1 - random_() % 16]);
    }
    for (const auto& record : pending_) {
      std::visit([&](const auto& body) { out_->add(cupti_thread, body); }, record);
    }
    pending_.clear();
  }

  ChunkWriter* out_;
  std::minstd_rand random_{1};
  wire::Time now_ = k_start;
  std::array<wire::Time, 2> free_at_{};
  std::uint32_t correlation_ = 0;
  std::vector<std::variant<wire::Kernel, wire::Copy, wire::Memset, wire::Memory>> pending_;
};

}  // namespace

SyntheticSpool::SyntheticSpool(Program program, std::size_t least_records) {
  const Path file = folder.path() / (std::string("4000") + wire::k_spool_extension);
  ChunkWriter out(file);
  Simulation simulation(out);
  while (out.records() < least_records) {
    program == Program::training ? simulation.training_step() : simulation.graph_replay();
  }
  lifetime = simulation.exit();
  out.close();
  records = out.records();
  bytes = std::filesystem::file_size(file);
}

}  // namespace perfgate::bench

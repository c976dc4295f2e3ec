#include "framework/formats/spool/memory.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "framework/base/error.hpp"
#include "framework/model/huge_pages.hpp"
#include "framework/model/nearly_sorted.hpp"
#include "probes/wire/markers.hpp"

namespace perfgate {
namespace {

/// Follows what one process holds through its records, which must come in the order of time.
class MemoryLedger {
 public:
  MemoryLedger(Trace& trace, ProcessId process) : trace_(&trace), process_(process) {}

  void add(const wire::Memory& record) {
    using enum wire::Memory::Kind;
    now_ = Nanos(record.time);
    const Block block{checked(record.bytes), record.device, record.owner};
    switch (record.kind) {
      case allocated: return allocate(record.address, block);
      case loaded: note_indirect(); return allocate(record.address, block);
      case freed: return free(record.address, block);
      case dropped: return drop(block);
      case pool_used: note_indirect(); return resize(pools_[record.owner], block);
      case pool_trimmed: return trim(block);
      case created: return create(block);
      case retained: return refer(record.owner, 1);
      case released: return refer(record.owner, -1);
      case mapped: return map(record.address, block);
      case unmapped: return unmap(record.address, block.bytes);
    }
    throw Error("", "a record of memory is of an unknown kind");
  }

  /// The driver takes a process's memory back without a record.
  void close(Nanos end) {
    for (const auto& [device, bytes] : held_) {
      trace_->memory.push_back({std::max(end, now_), process_, device, -bytes});
    }
  }

 private:
  struct Block {
    std::int64_t bytes = 0;
    DeviceId device = 0;
    std::uint64_t owner = 0;
  };

  /// It lives while the process has a handle to it or a mapping of it.
  struct Physical {
    Block block;
    int references = 1;
  };

  static std::int64_t checked(std::uint64_t bytes) {
    // Far beyond any GPU, and so far from overflow that two may be added.
    if (bytes >= std::uint64_t{1} << 61U) {
      throw Error("", "a record has an impossible amount of memory");
    }
    return static_cast<std::int64_t>(bytes);
  }

  void change(DeviceId device, std::int64_t bytes) {
    if (bytes != 0) {
      checked(std::abs(held_[device] += bytes));
      trace_->memory.push_back({now_, process_, device, bytes});
    }
  }

  void resize(Block& block, const Block& to) {
    change(to.device, to.bytes - std::exchange(block, to).bytes);
  }

  void note_indirect() {
    if (!std::exchange(is_indirect_, true)) {
      const NameId name = trace_->names.intern(wire::k_indirect_memory);
      const NameId domain = trace_->names.intern(wire::k_own_domain);
      trace_->spans.push_back(
          {{now_, now_}, process_, process_, name, SpanKind::mark, {.domain = domain}});
    }
  }

  bool is_mapped(std::uint64_t address) const {
    const auto after = mappings_.upper_bound(address);
    return after != mappings_.begin() &&
           std::cmp_less(address - std::prev(after)->first, std::prev(after)->second.bytes);
  }

  void allocate(std::uint64_t address, const Block& block) {
    if (address == 0) {
      change(block.device, block.bytes);
    } else if (!is_mapped(address)) {
      // What was there went without a record, as the variables of an unloaded module may.
      free(address, {});
      resize(blocks_[address], block);
    }
  }

  void free(std::uint64_t address, const Block& block) {
    if (address == 0) {
      change(block.device, -block.bytes);
    } else if (const auto known = blocks_.extract(address)) {
      change(known.mapped().device, -known.mapped().bytes);
    }
  }

  void drop(const Block& all) {
    std::int64_t bytes = 0;
    std::erase_if(blocks_, [&](const auto& entry) {
      const bool goes = entry.second.owner == all.owner && entry.second.device == all.device;
      bytes += goes ? entry.second.bytes : 0;
      return goes;
    });
    change(all.device, -bytes);
    if (bytes > 0) {
      note_indirect();
    }
  }

  void trim(const Block& to) {
    if (const auto pool = pools_.find(to.owner); pool != pools_.end()) {
      resize(pool->second, {to.bytes, pool->second.device});
      // A pool of host memory may get the same address next.
      if (to.bytes == 0) {
        pools_.erase(pool);
      }
    }
  }

  void create(const Block& block) {
    note_indirect();
    physical_[block.owner] = {block};
    change(block.device, block.bytes);
  }

  /// A handle that is not known is of host memory, or of another process's.
  void refer(std::uint64_t handle, int references) {
    const auto memory = physical_.find(handle);
    if (memory == physical_.end()) {
      return;
    }
    memory->second.references += references;
    if (memory->second.references == 0) {
      change(memory->second.block.device, -memory->second.block.bytes);
      physical_.erase(memory);
    }
  }

  void map(std::uint64_t address, const Block& block) {
    mappings_[address] = block;
    refer(block.owner, 1);
  }

  /// One call may take away many mappings that lie together.
  void unmap(std::uint64_t address, std::int64_t bytes) {
    auto mapping = mappings_.lower_bound(address);
    for (; mapping != mappings_.end() && std::cmp_less(mapping->first - address, bytes);
         mapping = mappings_.erase(mapping)) {
      refer(mapping->second.owner, -1);
    }
  }

  Trace* trace_;
  ProcessId process_;
  Nanos now_{};
  bool is_indirect_ = false;
  std::map<DeviceId, std::int64_t> held_;
  /// By address.
  std::unordered_map<std::uint64_t, Block> blocks_;
  std::map<std::uint64_t, Block> mappings_;
  /// By handle.
  std::unordered_map<std::uint64_t, Block> pools_;
  std::unordered_map<std::uint64_t, Physical> physical_;
};

}  // namespace

void add_memory_changes(Trace& trace, ProcessId process, std::vector<wire::Memory> records,
                        Nanos end) {
  sort_nearly_sorted(std::span(records), &wire::Memory::time);
  reserve_huge(trace.memory, records.size() + trace.devices.size());
  MemoryLedger ledger(trace, process);
  for (const wire::Memory& record : records) {
    ledger.add(record);
  }
  ledger.close(end);
}

}  // namespace perfgate

#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <utility>

#include "framework/model/trace.hpp"

namespace perfgate::chrome {

/// Splits a `pid` such as "[TP01] 4101" into the label that a merge of several ranks' files gave
/// it, and the original. The label is empty for any other.
std::pair<std::string_view, std::string_view> split_rank_label(std::string_view pid);

/// Keeps labelled ranks apart. Each numbers its own processes and GPUs, so that those on other
/// nodes, or with one visible GPU each, use the same numbers. The first keeps a number, and the
/// others get unused ones.
class MergedRanks {
 public:
  /// Stands for a label. Zero is the empty one.
  using Rank = NameId;

  /// The trace's id for what the file calls `id` under `label`.
  ProcessId process(std::string_view label, ProcessId id) {
    return processes_.id_for(labels_.intern(label), id);
  }
  DeviceId device(std::string_view label, DeviceId id) {
    return devices_.id_for(labels_.intern(label), id);
  }

  Rank of_process(ProcessId id) const { return processes_.origins.at(id).first; }
  Rank of_device(DeviceId id) const { return devices_.origins.at(id).first; }

  /// Gives each device that was renumbered the name that the file has for it.
  void name_devices(Trace& trace) const;

 private:
  struct Numbering {
    using Origin = std::pair<Rank, std::uint32_t>;

    std::uint32_t id_for(Rank rank, std::uint32_t original);

    std::map<Origin, std::uint32_t> ids;
    std::map<std::uint32_t, Origin> origins;
    std::uint32_t spare = 0;
  };

  Names labels_;
  Numbering processes_;
  Numbering devices_;
};

}  // namespace perfgate::chrome

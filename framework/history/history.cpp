#include "framework/history/history.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "framework/formats/measurement_json.hpp"
#include "framework/formats/summary_file.hpp"
#include "framework/model/masking.hpp"

namespace perfgate::history {
namespace {

/// Asking git costs a process, and holding all texts at once costs memory.
constexpr std::size_t k_files_at_a_time = 250;

}  // namespace

History::History(Shelf shelf, std::vector<Commit> line, OnDamage on_damage,
                 std::optional<std::size_t> most)
    : shelf_(std::move(shelf)), line_(std::move(line)), on_damage_(std::move(on_damage)) {
  list_records(most);
  for (std::size_t first = 0, end = 0; first < records_.size(); first = end) {
    end = std::min(first + k_files_at_a_time, records_.size());
    while (end < records_.size() && records_[end].commit == records_[end - 1].commit) {
      ++end;
    }
    read_records(first, end);
  }
}

Measurements History::measurements(const Track& track, const std::set<std::size_t>& runs) const {
  std::vector<std::string> paths;
  paths.reserve(runs.size());
  for (const std::size_t run : runs) {
    paths.push_back(records_[track.runs[run].record].name.measurement_path(track.runs[run].place));
  }
  const std::vector<std::optional<std::string>> texts = shelf_.read(paths);
  const Secrets secrets;
  Measurements found;
  auto run = runs.begin();
  for (std::size_t i = 0; i < paths.size(); ++i, ++run) {
    read_or_skip(paths[i], texts[i], [&](const std::string& text, const Path& place) {
      Measurement measurement = parse_recorded_run(text, place);
      if (measurement.problem || measurement.revision.commit != line_[track.runs[*run].commit].id) {
        throw Error(place.string(), "this record is not of a valid run of its commit",
                    "restore the file, or remove it");
      }
      mask_secrets(measurement, secrets);
      found.emplace(*run, std::move(measurement));
    });
  }
  return found;
}

void History::list_records(std::optional<std::size_t> most) {
  std::unordered_map<std::string_view, std::size_t> places;
  for (const Commit& commit : line_) {
    places.emplace(commit.id, places.size());
  }
  for (const std::string& path : shelf_.list(k_summaries)) {
    std::optional<RecordName> name = RecordName::of(path);
    if (!name) {
      on_damage_(Error(shelf_.place_of(path), "this file does not have the name of a record",
                       "remove it"));
    } else if (const auto place = places.find(name->commit); place != places.end()) {
      records_.push_back({place->second, std::move(*name)});
    }
  }
  std::ranges::stable_sort(records_, {}, &Entry::commit);

  auto first = records_.end();
  for (std::size_t commits = 0; first != records_.begin() && commits != most; ++commits) {
    first = std::ranges::lower_bound(records_, first[-1].commit, {}, &Entry::commit);
  }
  records_.erase(records_.begin(), first);
}

void History::read_records(std::size_t first, std::size_t end) {
  std::vector<std::string> paths;
  for (std::size_t record = first; record < end; ++record) {
    paths.push_back(records_[record].name.summary_path());
  }
  const std::vector<std::optional<std::string>> texts = shelf_.read(paths);

  std::vector<std::pair<TrackedRun, WorkloadSummary>> of_one_commit;
  for (std::size_t record = first; record < end; ++record) {
    const Entry& entry = records_[record];
    const auto keep = [&](const std::string& text, const Path& file) {
      RunSummary summary = parse_summary(text, entry.name.checksum, file);
      if (summary.commit != entry.name.commit) {
        throw Error(file.string(), "this record is of another commit than its name says",
                    "remove it");
      }
      std::size_t place = 0;
      for (WorkloadSummary& workload : summary.workloads) {
        TrackedRun run{std::move(workload.run), entry.commit, record, place++};
        of_one_commit.emplace_back(std::move(run), std::move(workload));
      }
    };
    read_or_skip(paths[record - first], texts[record - first], keep);
    if (record + 1 == end || records_[record + 1].commit != entry.commit) {
      std::ranges::stable_sort(of_one_commit, {},
                               [](const auto& one) { return std::tie(one.first.date); });
      for (auto& [run, it] : of_one_commit) {
        tracks_[{it.suite, it.workload, it.gpu}].append(std::move(run), std::move(it.figures));
      }
      of_one_commit.clear();
    }
  }
}

void History::read_or_skip(
    const std::string& path, const std::optional<std::string>& text,
    const std::function<void(const std::string&, const Path&)>& parse) const {
  try {
    if (!text) {
      throw Error(shelf_.place_of(path), "this record is missing, or cannot be read",
                  "restore the file");
    }
    parse(*text, shelf_.place_of(path));
  } catch (const Error& error) {
    on_damage_(error);
  }
}

}  // namespace perfgate::history

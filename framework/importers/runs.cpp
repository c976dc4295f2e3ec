#include "framework/importers/runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/importers/import.hpp"
#include "framework/model/seat.hpp"

namespace perfgate {
namespace {

constexpr const char* k_one_job = "let the glob match only the traces of one job";

/// What PyTorch's tensorboard_trace_handler puts in a name: HOST_PROCESS.TIME.pt.trace.json, where
/// the user may have chosen all before the time.
struct HandlerName {
  std::string host;
  std::uint64_t time = 0;
};

/// Empty for any other name.
HandlerName handler_name(const Path& path, int rank) {
  constexpr std::size_t digits_of_milliseconds = 13;
  const std::string name = path.filename().string();
  const std::size_t end = name.rfind(".pt.trace.json");
  const std::size_t dot = name.substr(0, end).rfind('.');
  if (end == std::string::npos || dot == std::string::npos || end - dot <= digits_of_milliseconds) {
    return {};
  }
  const std::string worker = name.substr(0, dot);
  const std::size_t cut = worker.rfind('_');
  // "rank_3" names no host.
  const bool has_host =
      cut != std::string::npos && parse_digits<int>(worker.substr(cut + 1)).value_or(rank) != rank;
  return {has_host ? valid_utf8(worker.substr(0, cut)) : "",
          parse_digits<std::uint64_t>(name.substr(dot + 1, end - dot - 1)).value_or(0)};
}

RunFiles with_headers(const std::vector<Path>& paths) {
  RunFiles files;
  for (const Path& path : paths) {
    // Looking past the events takes long, so it is given up where the first file has no rank.
    const bool is_worth_it = files.empty() ? paths.size() > 1 : files.front().header.has_value();
    files.push_back({path, read_rank_header(path, is_worth_it ? chrome::Look::everywhere
                                                              : chrome::Look::before_events)});
    if (auto& header = files.back().header; header && header->host.empty()) {
      header->host = handler_name(path, header->rank).host;
    }
  }
  return files;
}

void require_one_job(const RunFiles& files, const RunFile& model) {
  for (const auto& [path, header] : files) {
    if (!header) {
      // If it is damaged, that is the thing to say.
      import_file(path);
      throw Error(path.string(), "this file names no rank, and the others do", k_one_job);
    }
    if (header->world_size != model.header->world_size) {
      throw Error(path.string(),
                  fmt::format("this is from a job of {} ranks, and {} from one of {}",
                              header->world_size, model.path.string(), model.header->world_size),
                  k_one_job);
    }
  }
}

void require_as_many(const std::map<int, RunFiles>& by_rank) {
  const auto& [fullest, most] =
      *std::ranges::max_element(by_rank, {}, [](const auto& rank) { return rank.second.size(); });
  std::vector<int> short_of_files;
  for (const auto& [rank, files] : by_rank) {
    if (files.size() < most.size()) {
      short_of_files.push_back(rank);
    }
  }
  if (!short_of_files.empty()) {
    throw Error(by_rank.at(short_of_files.front()).front().path.string(),
                fmt::format("a run lacks {}: rank {} has {}, and this one's only {}",
                            ranks_text(short_of_files), fullest, counted(most.size(), "trace"),
                            by_rank.at(short_of_files.front()).size()),
                "record that run again, or remove its other files");
  }
}

void give_rank(Trace& trace, const chrome::RankHeader& header) {
  std::set<ProcessId> processes;
  for_each_operation(trace, [&](const Operation& work) { processes.insert(work.process); });
  for_each_span(trace, [&](const Span& span) { processes.insert(span.process); });
  trace.processes.clear();
  for (const ProcessId id : processes) {
    trace.processes.push_back({id, header.rank, header.host});
  }
  trace.world_size = header.world_size;
}

}  // namespace

std::vector<RunFiles> group_into_runs(const std::vector<Path>& files) {
  const RunFiles all = with_headers(files);
  std::map<int, RunFiles> by_rank;
  for (const RunFile& file : all) {
    if (file.header) {
      by_rank[file.header->rank].push_back(file);
    }
  }
  std::vector<RunFiles> runs;
  if (by_rank.size() < 2) {
    std::ranges::transform(all, std::back_inserter(runs),
                           [](const RunFile& file) { return RunFiles{file}; });
    return runs;
  }
  require_one_job(all, by_rank.begin()->second.front());
  require_as_many(by_rank);
  runs.resize(all.size() / by_rank.size());
  for (auto& [rank, own] : by_rank) {
    std::ranges::stable_sort(own, {}, [](const RunFile& file) {
      return handler_name(file.path, file.header->rank).time;
    });
    for (std::size_t run = 0; run < runs.size(); ++run) {
      runs[run].push_back(own[run]);
    }
  }
  return runs;
}

std::vector<Trace> import_run(const RunFiles& run) {
  std::vector<Trace> traces;
  for (const auto& [path, header] : run) {
    Trace& trace = traces.emplace_back(import_file(path));
    // A file that was merged from several keeps the header of its first.
    if (header && (run.size() > 1 || trace.work.places.size() == 1)) {
      give_rank(trace, *header);
    }
    if (run.size() == 1) {
      break;
    }
    // The sum of the others would look like a gain.
    if (trace.work.places.empty()) {
      trace.losses.push_back({"no GPU work was recorded", "profile CUDA activity on every rank"});
    }
    for (Problem& loss : trace.losses) {
      loss.cause = fmt::format("in rank {}, {}", header->rank, loss.cause);
    }
  }
  return traces;
}

}  // namespace perfgate

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <initializer_list>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "framework/base/text.hpp"
#include "framework/importers/sqlite/cupti_records.hpp"
#include "framework/importers/sqlite/nsys_tables.hpp"
#include "framework/importers/sqlite/rows.hpp"

namespace perfgate {
namespace {

/// The values under one name. These tables also hold the environment, so they are never read whole.
std::set<std::string> values_of(const sqlite::Database& database, std::string_view table,
                                std::string_view name) {
  std::set<std::string> values;
  for (Rows row(database, table, fmt::format("name = '{}'", name)); row.next();) {
    values.emplace(row.text("value"));
  }
  return values;
}

/// Empty unless there is exactly one.
std::string value_of(const sqlite::Database& database, std::string_view table,
                     std::string_view name) {
  const std::set<std::string> values = values_of(database, table, name);
  return values.size() == 1 ? *values.begin() : "";
}

Environment read_machine(const sqlite::Database& database) {
  const auto value = [&](const char* name) {
    return value_of(database, "TARGET_INFO_SYSTEM_ENV", name);
  };
  Environment machine;
  // Old files run the version's parts together, and they cannot be told apart again.
  if (const std::string driver = value("NvDriverVersion"); driver.find('.') != std::string::npos) {
    machine.driver = driver;
  }
  if (const int cuda = std::atoi(value("CudaDriverVersion").c_str()); cuda >= 1000) {
    machine.cuda = cuda_version_text(cuda);
  }
  if (const std::string cpu = value("CpuDescription"); cpu != "unknown") {
    machine.cpu = trim(cpu);
  }
  return machine;
}

/// Severity is no guide: dropped records are mere information, while the warning "Not all CUDA
/// events might have been collected" comes with sound recordings that stop before the program does.
bool reports_loss(std::string_view message) {
  const std::string text = lower_case(message);
  const auto mentions = [&](std::initializer_list<std::string_view> phrases) {
    return std::ranges::any_of(
        phrases, [&](std::string_view phrase) { return text.find(phrase) != std::string::npos; });
  };
  const std::size_t count = text.find_first_of("0123456789");
  return mentions({"cupti ", "cuda ", "nvtx "}) &&
         mentions({"dropped", " lost", "could not parse", "couldn't allocate",
                   "injection initialization failed"}) &&
         !mentions({"backtrace", "sampl"}) && (count == std::string::npos || text[count] != '0');
}

void read_losses(const sqlite::Database& database, Trace& trace) {
  std::set<std::string> messages;
  for (Rows row(database, "DIAGNOSTIC_EVENT"); row.next();) {
    if (const std::string_view text = row.text("text"); reports_loss(text)) {
      messages.insert(printable(trim(text)));
    }
  }
  for (const std::string& message : messages) {
    trace.losses.push_back({fmt::format("Nsight Systems lost events: \"{}\"", message),
                            "synchronise the device before the capture ends, and record less, or "
                            "with --cuda-flush-interval"});
  }
}

/// A table is left out if it has nothing to hold, but also if `nsys export --tables` omits it.
void read_coverage(const sqlite::Database& database, Trace& trace) {
  const auto trust_if = [&](bool condition, Activity activity) {
    if (condition) {
      trace.captured.add(activity);
    }
  };
  if (value_of(database, "META_DATA_EXPORT", "EXPORT_PARAM_TABLES_TO_EXPORT").empty()) {
    const auto traced = values_of(database, "META_DATA_CAPTURE", "CAPTURE_EVENT_TYPE");
    trust_if(traced.contains("NvtxEvents"), Activity::ranges);
    trust_if(traced.contains("OSRuntime"), Activity::os_calls);
  } else {
    trace.captured = {};
  }
  trust_if(!trace.kernels.empty(), Activity::kernels);
  trust_if(!trace.copies.empty(), Activity::copies);
  trust_if(!trace.calls.empty(), Activity::calls);
  trust_if(!ranges_of(trace).empty() || !spans_of(trace, SpanKind::mark).empty(), Activity::ranges);
  trust_if(!spans_of(trace, SpanKind::os_call).empty(), Activity::os_calls);
}

/// The call that starts a capture is not always in it, and other processes never made it.
void open_profiler_window(Trace& trace) {
  std::map<ProcessId, Interval> unopened = process_lifetimes(trace);
  std::map<ProcessId, ThreadId> threads;
  for (const Span& call : trace.calls) {
    threads.emplace(call.process, call.thread);
    if (call.kind == SpanKind::profiler_start) {
      unopened.erase(call.process);
    }
  }
  for (const auto& [process, lifetime] : unopened) {
    if (threads.contains(process)) {
      // Earlier than any call, so that it sorts first.
      const Nanos start = lifetime.start - Nanos(1);
      add_named_call(trace, {{start, start}, process, threads.at(process)}, "cudaProfilerStart");
    }
  }
}

/// The driver takes a process's memory back without a record.
void release_memory_at_exit(Trace& trace) {
  std::map<ProcessId, Interval> lifetimes = process_lifetimes(trace);
  std::map<std::pair<ProcessId, DeviceId>, std::int64_t> held;
  for (const MemoryChange& change : trace.memory) {
    held[{change.process, change.device}] += change.bytes;
    lifetimes[change.process].end = std::max(lifetimes[change.process].end, change.time);
  }
  for (const auto& [owner, bytes] : held) {
    if (bytes > 0) {
      trace.memory.push_back({lifetimes[owner.first].end, owner.first, owner.second, -bytes});
    }
  }
}

}  // namespace

void read_nsys_session(const sqlite::Database& database, Trace& trace) {
  trace.environment = read_machine(database);
  read_losses(database, trace);
  assess_cuda_events(trace);
  read_coverage(database, trace);

  const std::string trigger = lower_case(value_of(database, "META_DATA_CAPTURE", "START_TRIGGER"));
  if (trigger.find("cuda") != std::string::npos) {
    open_profiler_window(trace);
  }
  // A capture that began late knows nothing of the memory that was already held.
  const bool from_launch =
      (trigger.empty() || trigger == "immediate") &&
      std::atoi(value_of(database, "META_DATA_CAPTURE", "START_DELAY_MS").c_str()) == 0;
  if (from_launch && !trace.memory.empty()) {
    trace.captured.add(Activity::memory);
    release_memory_at_exit(trace);
  } else {
    trace.memory.clear();
  }
}

}  // namespace perfgate

#include "reporters/stats/operations_csv.hpp"

#include <fmt/format.h>

#include <iterator>
#include <string>

#include "framework/model/per_name.hpp"
#include "framework/trace/operations_by_start.hpp"
#include "framework/trace/range_index.hpp"
#include "reporters/document/csv.hpp"
#include "reporters/stats/operation_text.hpp"

namespace perfgate {
namespace {

constexpr std::string_view k_operations_header =
    "kind,name,short_name,start_ns,duration_ns,device,stream,process,launch_ns,correlation,bytes,"
    "direction,host_memory,grid_x,grid_y,grid_z,block_x,block_y,block_z,registers,"
    "static_shared_bytes,dynamic_shared_bytes,graph,ranges,count";

/// The fields that depend on the kind of operation, each already CSV.
struct OperationFields {
  std::string_view kind;
  std::string_view names = ",";
  std::optional<std::uint64_t> bytes;
  std::string_view direction;
  std::string_view host_memory;
  LaunchShape shape;
  std::uint32_t count = 1;
};

std::string name_fields(std::string_view kernel) {
  return doc::csv_field(kernel) + ',' + doc::csv_field(bare_name(kernel));
}

std::string shape_fields(const LaunchShape& shape) {
  const auto& [grid, block, registers, static_shared, dynamic_shared] = shape;
  return grid == Dim3{} ? ",,,,,,,,"
                        : fmt::format("{},{},{},{},{},{},{},{},{}", grid.x, grid.y, grid.z, block.x,
                                      block.y, block.z, registers, static_shared, dynamic_shared);
}

std::string unless_zero(std::uint32_t id) {
  return id == 0 ? "" : fmt::to_string(id);
}

class OperationWriter {
 public:
  OperationWriter(const Trace& trace, AtomicFile& file)
      : trace_(&trace), file_(&file), ranges_(trace) {
    pending_.append(k_operations_header).append(doc::k_csv_line_end);
  }

  void add(const Kernel& kernel) {
    add(kernel, {.kind = "kernel",
                 .names = kernel_names_(kernel.name),
                 .shape = trace_->shapes[kernel.shape]});
  }

  void add(const Copy& copy) {
    add(copy, {.kind = "memcpy",
               .bytes = copy.bytes,
               .direction = tables::k_direction_keys.of(copy.kind),
               .host_memory = tables::k_host_memory_keys.of(copy.host_memory),
               .count = copy.count});
  }

  void add(const Memset& memset) { add(memset, {.kind = "memset", .bytes = memset.bytes}); }
  void add(const GraphRun& graph) { add(graph, {.kind = "graph"}); }

  void flush() {
    file_->write(pending_);
    pending_.clear();
  }

 private:
  void add(const Operation& work, const OperationFields& fields) {
    constexpr std::size_t flush_size = std::size_t{1} << 16U;
    const Nanos launched = launch_time(*trace_, work);
    fmt::format_to(std::back_inserter(pending_),
                   "{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}{}", fields.kind, fields.names,
                   work.time.start.count(), work.time.duration().count(), work.device, work.stream,
                   work.process, work.launch == k_no_launch ? "" : fmt::to_string(launched.count()),
                   unless_zero(work.correlation), fields.bytes ? fmt::to_string(*fields.bytes) : "",
                   fields.direction, fields.host_memory, shape_fields(fields.shape),
                   unless_zero(work.graph), ranges_field(work.process, launched), fields.count,
                   doc::k_csv_line_end);
    if (pending_.size() >= flush_size) {
      flush();
    }
  }

  std::string ranges_field(ProcessId process, Nanos launched) const {
    std::string path;
    for (const NameId name : ranges_.open_at(process, launched)) {
      path.append(path.empty() ? "" : " > ").append(trace_->names[name]);
    }
    return doc::csv_field(path);
  }

  const Trace* trace_;
  AtomicFile* file_;
  RangeIndex ranges_;
  PerName<decltype(&name_fields)> kernel_names_{trace_->names, name_fields};
  std::string pending_;
};

}  // namespace

void write_operations_csv(const Trace& trace, AtomicFile& file) {
  OperationWriter writer(trace, file);
  for_each_operation_by_start(trace, [&](const auto& work) { writer.add(work); });
  writer.flush();
}

}  // namespace perfgate

perfgate_library(formats
  SOURCES json.cpp report_json.cpp report_reader.cpp run_json.cpp shard_json.cpp spool.cpp
          spool_caveats.cpp spool_file.cpp spool_graphs.cpp spool_losses.cpp spool_memory.cpp
          spool_ranges.cpp summaries_json.cpp trace_limits.cpp
          trace_reader.cpp trace_writer.cpp versions.cpp zstd_stream.cpp
  USES model
  PRIVATE deps::zstd nlohmann_json::nlohmann_json)

perfgate_library(formats
  SOURCES json.cpp report_json.cpp run_json.cpp shard_json.cpp summaries_json.cpp
          trace_limits.cpp trace_reader.cpp trace_writer.cpp versions.cpp zstd_stream.cpp
          spool/caveats.cpp spool/file.cpp spool/graphs.cpp spool/losses.cpp spool/memory.cpp
          spool/ranges.cpp spool/spool.cpp migrations/traces.cpp
  USES model
  PRIVATE deps::zstd nlohmann_json::nlohmann_json)

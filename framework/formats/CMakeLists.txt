perfgate_library(formats
  SOURCES bisect_json.cpp illustration_json.cpp
          json.cpp measurement_json.cpp origins_json.cpp
          report_json.cpp series_json.cpp shard_json.cpp summary_file.cpp survey_json.cpp
          trace_limits.cpp trace_reader.cpp trace_writer.cpp versions.cpp zstd_stream.cpp
          migrations/measurement_1.cpp migrations/traces.cpp spool/caveats.cpp spool/file.cpp
          spool/graphs.cpp spool/host_samples.cpp spool/losses.cpp spool/memory.cpp spool/ranges.cpp
          spool/spool.cpp spool/stacks.cpp
  USES model
  PRIVATE deps::zlib deps::zstd nlohmann_json::nlohmann_json)

perfgate_library(import_text
  SOURCES benchmark_json.cpp csv.cpp google_benchmark.cpp google_benchmark_lines.cpp
          local_numbers.cpp ncu_launches.cpp ncu_log.cpp nsys_stats.cpp nsys_stats_rows.cpp
          nvbench.cpp nvprof_counters.cpp nvprof_log.cpp nvprof_timeline.cpp profiler_units.cpp
          proton.cpp pytest_benchmark.cpp
  USES formats import_common stats
  PRIVATE nlohmann_json::nlohmann_json)

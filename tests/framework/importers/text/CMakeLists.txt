perfgate_test(import_text
  SOURCES google_benchmark_test.cpp local_numbers_test.cpp ncu_log_test.cpp nsys_stats_test.cpp
          nvbench_test.cpp nvprof_log_test.cpp proton_test.cpp pytest_benchmark_test.cpp
  USES import_text sampling)

perfgate_test(import_text
  SOURCES google_benchmark_test.cpp nvbench_test.cpp nvprof_log_test.cpp
  USES import_text sampling)

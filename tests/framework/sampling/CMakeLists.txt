perfgate_test(sampling
  SOURCES counters_test.cpp redefinitions_test.cpp run_builder_test.cpp sample_test.cpp
  USES sampling)

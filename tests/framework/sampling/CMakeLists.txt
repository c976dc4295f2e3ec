perfgate_test(sampling
  SOURCES counters_test.cpp launch_pace_test.cpp measurement_builder_test.cpp ranks_test.cpp
          redefinitions_test.cpp sample_window_test.cpp
  USES sampling)

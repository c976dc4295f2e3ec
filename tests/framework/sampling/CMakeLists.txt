perfgate_test(sampling
  SOURCES launch_pace_test.cpp
          counters_test.cpp redefinitions_test.cpp measurement_builder_test.cpp sample_window_test.cpp
  USES sampling)

perfgate_test(trace
  SOURCES idle_attribution_test.cpp idle_gaps_test.cpp data_loaders_test.cpp steps_test.cpp
          totals_test.cpp trace_view_test.cpp
  USES sampling test_properties)

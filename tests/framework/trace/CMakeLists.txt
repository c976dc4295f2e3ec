perfgate_test(trace
  SOURCES data_loaders_test.cpp each_range_test.cpp idle_attribution_test.cpp idle_gaps_test.cpp
          inferred_steps_test.cpp recorded_steps_test.cpp steps_test.cpp totals_test.cpp
          trace_view_test.cpp without_pauses_test.cpp
  USES importers sampling test_properties)

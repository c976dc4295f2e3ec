perfgate_test(metrics
  SOURCES counters_test.cpp device_test.cpp gaps_test.cpp idle_split_test.cpp kernel_family_test.cpp
          kernel_names_test.cpp kernel_pairs_test.cpp ownership_test.cpp pytorch_test.cpp
          redefinitions_test.cpp run_builder_test.cpp sample_test.cpp steps_test.cpp totals_test.cpp
          values_test.cpp
  USES metrics test_properties)

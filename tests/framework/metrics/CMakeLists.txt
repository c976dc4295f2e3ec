perfgate_test(metrics
  SOURCES benchmarks_test.cpp device_test.cpp tensors_test.cpp tails_test.cpp values_test.cpp
  USES sampling test_properties)

perfgate_test(metrics
  SOURCES device_test.cpp tails_test.cpp values_test.cpp
  USES sampling test_properties)

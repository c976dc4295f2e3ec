perfgate_test(baseline
  SOURCES store_test.cpp
  USES baseline)

perfgate_test(stats
  SOURCES stats_test.cpp
  USES stats)

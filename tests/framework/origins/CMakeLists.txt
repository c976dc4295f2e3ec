perfgate_test(origins
  SOURCES line_pairs_test.cpp summary_test.cpp
  USES formats origins)

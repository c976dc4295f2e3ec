perfgate_test(origins
  SOURCES line_pairs_test.cpp origin_diff_test.cpp summary_test.cpp
  USES formats origins)

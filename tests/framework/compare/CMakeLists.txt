perfgate_test(compare
  SOURCES kernel_pairs_test.cpp
  USES compare)

perfgate_test(base
  SOURCES text_test.cpp unicode_test.cpp units_test.cpp
  USES base)

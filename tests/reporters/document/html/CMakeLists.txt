perfgate_test(html
  SOURCES browser_test.cpp excerpt_test.cpp illustration_test.cpp page_test.cpp
  USES formats gate sampling reporters)

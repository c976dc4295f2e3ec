perfgate_test(html SOURCES browser_test.cpp excerpt_test.cpp page_test.cpp USES gate sampling reporters)

perfgate_test(reporters
  SOURCES actions_test.cpp check_text_test.cpp console_test.cpp headline_test.cpp junit_test.cpp
          kernel_text_test.cpp markdown_test.cpp reporter_test.cpp text_table_test.cpp
  USES reporters
  PRIVATE deps::pugixml)

add_subdirectory(forge)
add_subdirectory(html)
add_subdirectory(stats)

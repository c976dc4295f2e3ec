perfgate_test(reporters
  SOURCES check_text_test.cpp reporter_test.cpp document/markdown_test.cpp
          document/terminal_test.cpp pages/annotations_test.cpp pages/code_quality_test.cpp
          pages/junit_test.cpp pages/report_test.cpp sections/checks_test.cpp
          sections/findings_test.cpp sections/step_times_test.cpp
          sections/headline_test.cpp sections/kernels_test.cpp
  USES reporters
  PRIVATE deps::pugixml nlohmann_json::nlohmann_json)

add_subdirectory(document/html)
add_subdirectory(forge)
add_subdirectory(stats)

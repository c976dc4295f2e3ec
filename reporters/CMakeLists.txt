perfgate_library(reporters
  SOURCES actions.cpp blessing.cpp calibration.cpp check_text.cpp console.cpp console_sections.cpp
          headline.cpp idle_text.cpp junit.cpp kernel_text.cpp markdown.cpp markdown_escape.cpp
          markdown_parts.cpp rank_text.cpp reporter.cpp terminal.cpp text_table.cpp wording.cpp
  USES model
  PRIVATE deps::pugixml)

add_subdirectory(export)
add_subdirectory(forge)
add_subdirectory(html)
add_subdirectory(stats)

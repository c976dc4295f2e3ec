perfgate_library(reporters
  SOURCES check_text.cpp commit_links.cpp line_remarks.cpp reporter.cpp source_links.cpp wording.cpp
          document/csv.cpp document/document.cpp document/draft.cpp document/json.cpp
          document/markdown.cpp document/markdown_text.cpp document/table.cpp document/terminal.cpp
          document/terminal_layout.cpp document/text.cpp
          pages/annotations.cpp pages/baselines.cpp pages/code_quality.cpp pages/comment.cpp
          pages/bisect.cpp pages/history.cpp pages/history_plots.cpp pages/junit.cpp pages/report.cpp
  PLUGINS sections
  USES model
  PRIVATE deps::pugixml nlohmann_json::nlohmann_json)

add_subdirectory(document/html)
add_subdirectory(export)
add_subdirectory(forge)
add_subdirectory(stats)

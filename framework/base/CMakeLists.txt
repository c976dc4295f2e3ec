perfgate_library(base
  SOURCES encodings.cpp error.cpp text.cpp unicode.cpp units.cpp workflow_commands.cpp)
target_link_libraries(perfgate_base PUBLIC deps::fmt)

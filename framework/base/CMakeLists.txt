perfgate_library(base
  SOURCES atomic_file.cpp error.cpp file_pattern.cpp files.cpp folder_lock.cpp git.cpp inert.cpp
          process.cpp secrets.cpp text.cpp units.cpp worktree.cpp
          encodings.cpp unicode.cpp url_credentials.cpp)
target_link_libraries(perfgate_base PUBLIC deps::fmt ${CMAKE_DL_LIBS})

add_subdirectory(sqlite)

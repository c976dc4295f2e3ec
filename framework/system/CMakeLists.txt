perfgate_library(system
  SOURCES atomic_file.cpp cgroup.cpp commits.cpp conflicts.cpp file_pattern.cpp files.cpp
          folder_lock.cpp git.cpp git_objects.cpp moved_lines.cpp process.cpp secrets.cpp
          symbols.cpp url_credentials.cpp worktree.cpp
  USES base)
target_link_libraries(perfgate_system PUBLIC ${CMAKE_DL_LIBS})

add_subdirectory(sqlite)

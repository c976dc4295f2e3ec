find_package(Threads REQUIRED)
perfgate_library(sqlite SOURCES database.cpp USES system
  PRIVATE deps::sqlite m ${CMAKE_DL_LIBS} Threads::Threads)

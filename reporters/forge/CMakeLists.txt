perfgate_library(forge
  SOURCES api.cpp comment.cpp http.cpp marker.cpp target.cpp thread.cpp
  USES formats reporters
  PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

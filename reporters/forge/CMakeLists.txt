perfgate_library(forge
  SOURCES api.cpp change_request.cpp comment.cpp http.cpp section.cpp target.cpp thread.cpp
  USES formats reporters
  PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

perfgate_library(cupti
  SOURCES activity.cpp api.cpp arguments.cpp calls.cpp clock.cpp contexts.cpp decode.cpp
          device_launchers.cpp libraries.cpp search.cpp
  USES counters cues spool stacks
  PRIVATE ${CMAKE_DL_LIBS})
target_link_libraries(perfgate_cupti PUBLIC deps::cupti)

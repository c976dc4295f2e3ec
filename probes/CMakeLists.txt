add_subdirectory(wire)
add_subdirectory(spool)
add_subdirectory(counters)
add_subdirectory(cues)
add_subdirectory(stacks)
add_subdirectory(nvml)
add_subdirectory(osrt)
add_subdirectory(python)

if(NOT TARGET deps::nvtx)
  return()
endif()

# One library serves both injection variables, so that a process has one spool.
add_subdirectory(nvtx)
set(parts nvtx/garbage_collector.cpp nvtx/hook.cpp nvtx/injection.cpp python/tensors.cpp
          stacks/hook.cpp)
if(TARGET deps::cupti)
  add_subdirectory(cupti)
  list(APPEND parts cupti/injection.cpp)
endif()
add_library(perfgate_probe MODULE ${parts})
target_link_libraries(perfgate_probe PRIVATE perfgate_nvtx perfgate_stacks deps::nvtx ${CMAKE_DL_LIBS}
                      $<TARGET_NAME_IF_EXISTS:perfgate_cupti>)
target_link_options(perfgate_probe PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" LINKER:-z,nodelete LINKER:-z,defs)
perfgate_ship(perfgate_probe ${PERFGATE_PRIVATE_DIR})

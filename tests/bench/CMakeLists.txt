find_package(benchmark REQUIRED)

# Debian has no static archive of the library, so it is installed beside the programs.
set(CMAKE_INSTALL_RPATH "$ORIGIN")
get_target_property(benchmark_type benchmark::benchmark TYPE)
if(benchmark_type STREQUAL SHARED_LIBRARY)
  install(IMPORTED_RUNTIME_ARTIFACTS benchmark::benchmark LIBRARY DESTINATION checks COMPONENT checks)
endif()

add_executable(spool_to_verdict spool_to_verdict.cpp synthetic_spool.cpp)
target_link_libraries(spool_to_verdict PRIVATE perfgate_pipeline benchmark::benchmark)
perfgate_ship(spool_to_verdict checks COMPONENT checks)

add_executable(many_ranks many_ranks.cpp)
target_link_libraries(many_ranks PRIVATE perfgate_pipeline perfgate_test_support benchmark::benchmark)
perfgate_ship(many_ranks checks COMPONENT checks)

add_executable(nvml_cost nvml_cost.cpp)
target_link_libraries(nvml_cost PRIVATE perfgate_nvml benchmark::benchmark)
perfgate_ship(nvml_cost checks COMPONENT checks)

if(TARGET deps::nvtx)
  add_executable(nvtx_cost nvtx_cost.cpp)
  target_link_libraries(nvtx_cost PRIVATE perfgate_system perfgate_spool deps::nvtx benchmark::benchmark)
  perfgate_ship(nvtx_cost checks COMPONENT checks)

  add_executable(wandering_steps wandering_steps.cpp)
  target_link_libraries(wandering_steps PRIVATE perfgate_settings deps::nvtx ${CMAKE_DL_LIBS})
  perfgate_ship(wandering_steps checks COMPONENT checks)
endif()

if(TARGET deps::cupti AND PERFGATE_HAVE_NVCC)
  add_executable(empty_launches empty_launches.cu)
  perfgate_ship(empty_launches checks COMPONENT checks)

  add_library(cupti_floor MODULE cupti_floor.cpp)
  target_link_libraries(cupti_floor PRIVATE perfgate_cupti)
  target_link_options(cupti_floor PRIVATE
                      "LINKER:--version-script=${PROJECT_SOURCE_DIR}/probes/exports.map")
  perfgate_ship(cupti_floor checks COMPONENT checks)
endif()

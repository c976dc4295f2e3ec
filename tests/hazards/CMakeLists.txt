add_executable(hazard_workload gpu.cpp workload.cpp)
target_link_libraries(hazard_workload PRIVATE perfgate_settings deps::cupti Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(hazard_workload PRIVATE -O0)
perfgate_ship(hazard_workload checks COMPONENT checks)

perfgate_library(hazards SOURCES hazards.cpp USES test_support)
target_compile_options(perfgate_hazards PRIVATE -O0)
perfgate_test(hazards SOURCES stand_in_test.cpp USES hazards LABEL program)
add_dependencies(hazards_test hazard_workload perfgate stand_in_clock stand_in_cuda stand_in_disk)

# The probe that ships must load into programs without a sanitizer's runtime, so it is built again,
# with a workload that has that runtime.
set(probe_sources "")
foreach(target IN ITEMS wire spool counter_choice counters cues stacks nvtx cupti probe)
  get_target_property(sources perfgate_${target} SOURCES)
  get_target_property(folder perfgate_${target} SOURCE_DIR)
  list(TRANSFORM sources PREPEND "${folder}/")
  list(APPEND probe_sources ${sources})
endforeach()

perfgate_library(visible_maps UNSANITIZED SOURCES visible_maps.cpp)

function(sanitized_probe name)
  set(flags ${ARGN} -fno-sanitize-recover=all -g1)
  stand_in_cuda(${name}_cuda ${name} ${flags})
  add_library(${name}_probe MODULE ${probe_sources})
  add_executable(${name}_workload gpu.cpp workload.cpp)
  foreach(target IN ITEMS ${name}_probe ${name}_workload)
    target_link_libraries(${target} PRIVATE perfgate_settings deps::cupti deps::nvtx Threads::Threads)
    target_compile_options(${target} PRIVATE -O0 ${flags})
    target_link_options(${target} PRIVATE ${flags})
  endforeach()
  target_link_libraries(${name}_probe PRIVATE perfgate_visible_maps)
  target_link_options(${name}_probe PRIVATE LINKER:--wrap=syscall)
  set_target_properties(${name}_probe PROPERTIES OUTPUT_NAME perfgate_probe
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/checks/${name}")
  set_target_properties(${name}_workload PROPERTIES OUTPUT_NAME hazard_workload
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/checks/${name}")
  # ci/lint sees these sources through their ordinary targets.
  set_target_properties(${name}_cuda ${name}_cuda_driver ${name}_probe ${name}_workload PROPERTIES
    EXPORT_COMPILE_COMMANDS OFF)
  add_dependencies(hazards_test ${name}_cuda ${name}_probe ${name}_workload)
endfunction()

sanitized_probe(asan -fsanitize=address,undefined)
sanitized_probe(tsan -fsanitize=thread)

if(NOT TARGET perfgate_cupti)
  return()
endif()

set(sources counter_choice_test.cpp decode_test.cpp libraries_test.cpp line_table_test.cpp
            search_test.cpp)
set(cubins "")
if(PERFGATE_HAVE_NVCC)
  list(APPEND sources device_launchers_test.cpp)
  set(kernels "${PROJECT_SOURCE_DIR}/tests/gpu/device_launches.cu")
  foreach(architecture IN ITEMS sm_75 sm_90)
    set(cubin "${PROJECT_BINARY_DIR}/checks/device_launches.${architecture}.cubin")
    add_custom_command(OUTPUT "${cubin}" DEPENDS "${kernels}" VERBATIM
      COMMAND "${CMAKE_CUDA_COMPILER}" -cubin -rdc=true -arch=${architecture} "${kernels}" -o "${cubin}")
    list(APPEND cubins "${cubin}")
  endforeach()
endif()
perfgate_test(probes SOURCES ${sources} ${cubins} USES cupti formats)

add_executable(native_launches native_launches.cpp ../hazards/gpu.cpp)
target_link_libraries(native_launches PRIVATE perfgate_settings deps::cupti ${CMAKE_DL_LIBS})
target_compile_options(native_launches PRIVATE -O0 -gdwarf-4)
perfgate_ship(native_launches checks COMPONENT checks)

perfgate_test(stacks SOURCES stacks_test.cpp USES formats LABEL program)
add_dependencies(stacks_test native_launches perfgate stand_in_cuda)

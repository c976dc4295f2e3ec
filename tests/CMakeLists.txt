find_package(GTest REQUIRED)
include(GoogleTest)

# A third of a test's time to compile goes on these. Only in the sanitized build, since clang-tidy
# reads the other's commands, and cannot read what GCC precompiles.
function(share_precompiled_headers target)
  if(NOT PERFGATE_SANITIZE OR target IN_LIST PERFGATE_HOT_TARGETS)
    return()
  endif()
  if(target STREQUAL sanitizer_test)
    target_precompile_headers(${target} PRIVATE
                              <filesystem> <fmt/format.h> <gmock/gmock.h> <nlohmann/json.hpp>)
  else()
    target_precompile_headers(${target} REUSE_FROM sanitizer_test)
  endif()
endfunction()

# perfgate_test(NAME SOURCES ... USES ... [PRIVATE ...] [LABEL ...]) declares NAME_test.
# The label is cpu, gpu, or program for tests that start perfgate and suit ci/package-test.
function(perfgate_test name)
  cmake_parse_arguments(arg "" "LABEL" "SOURCES;USES;PRIVATE" ${ARGN})
  if(NOT arg_LABEL)
    set(arg_LABEL cpu)
  endif()
  list(TRANSFORM arg_USES PREPEND perfgate_)
  add_executable(${name}_test ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE
                        perfgate_test_support ${arg_USES} ${arg_PRIVATE} GTest::gtest_main)
  # Optimising the tests themselves doubles the build's time and finds nothing.
  target_compile_options(${name}_test PRIVATE -O0)
  perfgate_sanitize(${name}_test)
  share_precompiled_headers(${name}_test)
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/checks")
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${arg_LABEL})
endfunction()

add_subdirectory(support)
add_subdirectory(action)
add_subdirectory(framework)
add_subdirectory(fuzz)
add_subdirectory(probes)
add_subdirectory(reporters)
add_subdirectory(stand_in)

if(TARGET deps::cupti)
  add_subdirectory(hazards)
endif()

# These measure time, which sanitizers distort.
if(NOT PERFGATE_SANITIZE)
  add_subdirectory(bench)
  if(TARGET deps::cupti AND PERFGATE_HAVE_NVCC)
    add_subdirectory(gpu)
  endif()
endif()

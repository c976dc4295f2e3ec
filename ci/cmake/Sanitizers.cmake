# AddressSanitizer and UndefinedBehaviorSanitizer, for the targets that ask for them.
#
# Sanitized code runs only in a program that has the sanitizers' runtime, so this is no global flag:
# what is loaded into a workload, and the workloads themselves, must stay as they ship.

option(PERFGATE_SANITIZE "Build perfgate and its tests with ASan and UBSan, and the fuzzer" OFF)
if(PERFGATE_SANITIZE AND NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  message(FATAL_ERROR "PERFGATE_SANITIZE needs Clang. Use the preset: ci/test --sanitize")
endif()

# An object, since nothing but the runtime refers to it and an archive's member would be left out.
add_library(sanitizer_options OBJECT EXCLUDE_FROM_ALL
            "${PROJECT_SOURCE_DIR}/tests/support/sanitizer_options.cpp")
target_link_libraries(sanitizer_options PRIVATE perfgate_settings)

# Sanitized code runs tens of times slower unoptimised, and takes half as long again to compile
# otherwise. These are where the tests spend their time.
set(PERFGATE_HOT_TARGETS
    perfgate_base perfgate_compare perfgate_formats perfgate_gate perfgate_import_chrome
    perfgate_import_sqlite perfgate_kernels perfgate_model perfgate_sampling perfgate_stats
    perfgate_system perfgate_trace simulation_test)
set(PERFGATE_UNCHECKED "${CMAKE_CURRENT_LIST_DIR}/unchecked.txt")

# Sanitizes TARGET if the build is a sanitized one. A program that links it gets the runtime.
function(perfgate_sanitize target)
  if(NOT PERFGATE_SANITIZE)
    return()
  endif()
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(${target} PRIVATE
    ${sanitizers} "-fsanitize-ignorelist=${PERFGATE_UNCHECKED}"
    # It makes every run half as long again.
    -fsanitize-address-use-after-return=never
    -fno-omit-frame-pointer -gline-tables-only
    "$<IF:$<IN_LIST:${target},${PERFGATE_HOT_TARGETS}>,-O1,-O0>")
  target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
  # The checks' descriptions are full of pointers, which each start of a PIE would relocate.
  target_link_options(${target} PUBLIC ${sanitizers} -fuse-ld=lld -no-pie)
  target_link_libraries(${target} PUBLIC $<TARGET_OBJECTS:sanitizer_options>)
  add_dependencies(${target} sanitizer_options)
endfunction()

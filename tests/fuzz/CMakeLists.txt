add_executable(fuzzer EXCLUDE_FROM_ALL
               document_targets.cpp main.cpp stages.cpp text_targets.cpp trace_targets.cpp)
target_link_libraries(fuzzer PRIVATE
  perfgate_diagnosis perfgate_export_chrome perfgate_stats_tables perfgate_gate perfgate_importers
  perfgate_suite perfgate_test_support deps::zstd)

# Only Clang can link it. Other builds declare it all the same, so that it is linted.
if(NOT PERFGATE_SANITIZE)
  return()
endif()

perfgate_sanitize(fuzzer)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
set_target_properties(fuzzer PROPERTIES
                      EXCLUDE_FROM_ALL OFF RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/checks")

# The fuzzer follows the paths that an input takes through these.
foreach(parser IN ITEMS base formats import_chrome import_common import_text metrics model suite)
  target_compile_options(perfgate_${parser} PRIVATE
                         -fsanitize=fuzzer-no-link "-fsanitize-coverage-ignorelist=${PERFGATE_UNCHECKED}")
endforeach()

# Tries the same RUNS inputs on TARGET every time. The values that the code compares would guide it
# well, but addresses are among them.
function(perfgate_fuzz_test target runs)
  add_test(NAME Fuzz.${target}
           COMMAND fuzzer ${target} -seed=1 -runs=${runs} -use_cmp=0 -reload=0 -verbosity=0
                   -print_funcs=0 "-dict=${CMAKE_CURRENT_SOURCE_DIR}/extremes.dict"
                   -artifact_prefix=${target}-)
  set_tests_properties(Fuzz.${target} PROPERTIES LABELS "cpu;fuzz")
endfunction()

perfgate_fuzz_test(baseline 2000)
perfgate_fuzz_test(chrome 1000)
perfgate_fuzz_test(glob 20000)
perfgate_fuzz_test(google-benchmark 1000)
perfgate_fuzz_test(jax 500)
perfgate_fuzz_test(kernel-name 5000)
perfgate_fuzz_test(ncu 500)
perfgate_fuzz_test(nsys-stats 500)
perfgate_fuzz_test(nvbench 1000)
perfgate_fuzz_test(nvprof 1000)
perfgate_fuzz_test(proton 500)
perfgate_fuzz_test(pytest-benchmark 500)
perfgate_fuzz_test(quantity 10000)
perfgate_fuzz_test(record 5000)
perfgate_fuzz_test(report 2000)
perfgate_fuzz_test(runs 2000)
perfgate_fuzz_test(shard 5000)
perfgate_fuzz_test(spool 500)
perfgate_fuzz_test(suite 3000)
perfgate_fuzz_test(text 10000)
perfgate_fuzz_test(trace 1000)
perfgate_fuzz_test(window 10000)

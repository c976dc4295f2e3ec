perfgate_library(test_support SOURCES cli.cpp example_report.cpp files.cpp simulated_job.cpp
                 trace_builder.cpp USES model)
target_link_libraries(perfgate_test_support PUBLIC GTest::gmock nlohmann_json::nlohmann_json)
target_compile_definitions(perfgate_test_support PRIVATE
                           PERFGATE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(perfgate_test_support PRIVATE -O0)

find_path(PERFGATE_rapidcheck_INCLUDE rapidcheck.h REQUIRED)
find_library(PERFGATE_rapidcheck_ARCHIVE librapidcheck.a REQUIRED)
perfgate_library(test_properties SOURCES arbitrary_trace.cpp USES test_support)
target_include_directories(perfgate_test_properties SYSTEM PUBLIC "${PERFGATE_rapidcheck_INCLUDE}")
target_link_libraries(perfgate_test_properties PUBLIC "${PERFGATE_rapidcheck_ARCHIVE}")
target_compile_options(perfgate_test_properties PRIVATE -O0)

add_executable(faulty_program faulty_program.cpp)
target_link_libraries(faulty_program PRIVATE perfgate_settings)
set_target_properties(faulty_program PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/checks")
perfgate_sanitize(faulty_program)
perfgate_test(sanitizer SOURCES sanitizer_test.cpp)
target_compile_definitions(sanitizer_test PRIVATE PERFGATE_SANITIZE=$<BOOL:${PERFGATE_SANITIZE}>)
add_dependencies(sanitizer_test faulty_program)

perfgate_test(cli
  SOURCES benchmarks_test.cpp bless_test.cpp completion_test.cpp concurrency_test.cpp each_test.cpp
          false_gains_test.cpp files_test.cpp fixtures.cpp gallery_test.cpp hostile_text_test.cpp
          install_test.cpp interruption_test.cpp layers_test.cpp max_steps_test.cpp names_test.cpp nvtx_test.cpp
          os_calls_test.cpp paired_sides_test.cpp paired_test.cpp printed_figures_test.cpp
          process_tree_test.cpp profile_test.cpp pull_request_test.cpp python_hook_test.cpp
          pytorch_test.cpp secrets_test.cpp shards_test.cpp shared_folder_test.cpp sites_test.cpp
          paths_test.cpp rank_files_test.cpp starting_test.cpp steps_test.cpp summaries_test.cpp
          suite_moves_test.cpp usage_test.cpp verdict_test.cpp versions_test.cpp workload_test.cpp
          tensor_memory_test.cpp test_cases_test.cpp trainers_test.cpp
          causes_test.cpp live_sites_test.cpp max_time_test.cpp other_machine_test.cpp turns_test.cpp
  USES runner
  LABEL program)
target_compile_definitions(cli_test PRIVATE PERFGATE_CMAKE="${CMAKE_COMMAND}")
add_executable(blocking_workload blocking_workload.cpp)
target_link_libraries(blocking_workload PRIVATE perfgate_settings Threads::Threads)
perfgate_ship(blocking_workload checks COMPONENT checks)
add_dependencies(cli_test blocking_workload perfgate)

add_library(disk_faults MODULE disk_faults.cpp)
target_link_libraries(disk_faults PRIVATE perfgate_settings)
target_compile_options(disk_faults PRIVATE -fno-sanitize=all)
target_link_options(disk_faults PRIVATE -fno-sanitize=all)
perfgate_ship(disk_faults checks COMPONENT checks)
add_dependencies(cli_test disk_faults)

if(TARGET deps::nvtx)
  add_executable(nvtx_workload nvtx_workload.cpp)
  target_link_libraries(nvtx_workload PRIVATE perfgate_settings deps::nvtx Threads::Threads)
  perfgate_ship(nvtx_workload checks COMPONENT checks)
  add_dependencies(cli_test nvtx_workload)
endif()

if(TARGET deps::cupti)
  add_dependencies(cli_test stand_in_cuda stand_in_nvml)
endif()

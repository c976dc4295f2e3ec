perfgate_test(runner
  SOURCES catching_up_test.cpp counter_runs_test.cpp discards_test.cpp disturbance_test.cpp
          first_run_test.cpp gpu_lock_test.cpp
          join_test.cpp light_runs_test.cpp likeness_test.cpp log_writer_test.cpp node_test.cpp pipe_watch_test.cpp stand_in.cpp
          step_watch_test.cpp visible_gpus_test.cpp
  USES runner
  LABEL program)

add_library(stand_in_nvml MODULE stand_in_nvml.cpp)
target_link_libraries(stand_in_nvml PRIVATE perfgate_settings)
set_target_properties(stand_in_nvml PROPERTIES OUTPUT_NAME nvidia-ml SUFFIX .so.1
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/checks/stand-in")

foreach(workload IN ITEMS counting_workload spooling_workload)
  add_executable(${workload} ${workload}.cpp)
  target_link_libraries(${workload} PRIVATE perfgate_wire)
  set_target_properties(${workload} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/checks")
endforeach()
add_dependencies(runner_test counting_workload perfgate spooling_workload stand_in_nvml)
if(TARGET deps::cupti)
  add_dependencies(runner_test hazard_workload stand_in_cuda)
endif()

perfgate_library(runner
  SOURCES counter_access.cpp counter_run.cpp device_watch.cpp disturbance.cpp gpu_turn.cpp
          installation.cpp interrupt.cpp launch.cpp logs.cpp machine.cpp process_watch.cpp
          python_hook.cpp record.cpp results_file.cpp supervisor/process_tree.cpp trace_source.cpp
          visible_gpus.cpp
          file_snapshot.cpp log_writer.cpp output_pipe.cpp pipe_watch.cpp shell_pipelines.cpp
          shell_tokens.cpp supervisor/process_state.cpp
          file_log.cpp
  USES formats importers metrics nvml)
target_compile_definitions(perfgate_runner PRIVATE
  PERFGATE_PRIVATE_DIR="${PERFGATE_PRIVATE_DIR}" PERFGATE_HAVE_CUPTI=$<TARGET_EXISTS:deps::cupti>)

add_executable(perfgate-supervisor supervisor/main.cpp supervisor/process_state.cpp
               supervisor/process_tree.cpp)
target_link_libraries(perfgate-supervisor PRIVATE perfgate_settings)
perfgate_ship(perfgate-supervisor ${PERFGATE_PRIVATE_DIR})

add_subdirectory(doctor)

perfgate_library(runner
  SOURCES installation.cpp machine.cpp yardstick.cpp gpu/counter_access.cpp gpu/device_watch.cpp
          gpu/disturbance.cpp gpu/gpu_lock.cpp gpu/process_watch.cpp gpu/visible_gpus.cpp
          process/file_log.cpp process/interrupt.cpp process/launch.cpp process/log_writer.cpp
          process/logs.cpp process/output_pipe.cpp process/pipe_watch.cpp process/python_hook.cpp
          process/shell_pipelines.cpp process/shell_tokens.cpp supervisor/process_state.cpp
  PLUGINS nodes sources turns
  USES formats importers nvml sampling
  PRIVATE deps::zstd nlohmann_json::nlohmann_json)
target_compile_definitions(perfgate_runner PRIVATE
  PERFGATE_PRIVATE_DIR="${PERFGATE_PRIVATE_DIR}" PERFGATE_HAVE_CUPTI=$<TARGET_EXISTS:deps::cupti>
  PERFGATE_VERSION="${PROJECT_VERSION}")

add_executable(perfgate-supervisor supervisor/main.cpp supervisor/process_state.cpp
               supervisor/process_tree.cpp)
target_link_libraries(perfgate-supervisor PRIVATE perfgate_settings)
perfgate_ship(perfgate-supervisor ${PERFGATE_PRIVATE_DIR})

foreach(workload IN ITEMS cuda_workload device_launches feature_workload)
  add_executable(${workload} ${workload}.cu)
  target_link_libraries(${workload} PRIVATE deps::nvtx)
  perfgate_ship(${workload} checks COMPONENT checks)
endforeach()
set_target_properties(device_launches PROPERTIES CUDA_SEPARABLE_COMPILATION ON)

perfgate_test(gpu LABEL gpu
  SOURCES counters_test.cpp doctor_test.cpp examples_test.cpp features_test.cpp gallery_test.cpp
          gpu_test.cpp hazards_test.cpp nodes_test.cpp probe_test.cpp programs_test.cpp ranks_test.cpp steps_test.cpp
          watch_test.cpp
  USES formats hazards sampling)
add_dependencies(gpu_test
  cuda_workload device_launches feature_workload hazard_workload perfgate reduce)
perfgate_ship(gpu_test checks COMPONENT checks)

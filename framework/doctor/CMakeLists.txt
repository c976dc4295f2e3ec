perfgate_library(doctor
  SOURCES examine.cpp opinion.cpp
  USES runner)

add_executable(perfgate-selftest selftest.cpp)
target_link_libraries(perfgate-selftest PRIVATE perfgate_nvml)
perfgate_ship(perfgate-selftest ${PERFGATE_PRIVATE_DIR})

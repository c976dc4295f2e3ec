perfgate_test(suite
  SOURCES budgets_test.cpp file_test.cpp limits_test.cpp matrix_test.cpp schema_test.cpp starter_test.cpp
          variables_test.cpp workload_test.cpp
  USES suite
  PRIVATE deps::toml)

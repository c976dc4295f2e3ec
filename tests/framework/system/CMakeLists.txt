perfgate_test(system
  SOURCES files_test.cpp process_test.cpp secrets_test.cpp
  USES system)

perfgate_test(base
  SOURCES files_test.cpp process_test.cpp text_test.cpp units_test.cpp
          secrets_test.cpp
          unicode_test.cpp
  USES base)

perfgate_test(model
  SOURCES contexts_test.cpp exit_code_test.cpp intervals_test.cpp nearly_sorted_test.cpp
          spelling_test.cpp trace_test.cpp
  USES model)

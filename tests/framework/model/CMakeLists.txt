perfgate_test(model
  SOURCES exit_code_test.cpp intervals_test.cpp nearly_sorted_test.cpp spelling_test.cpp
          trace_test.cpp
  USES model)

perfgate_test(forge
  SOURCES comment_test.cpp posting_test.cpp retry_test.cpp
  USES forge)
add_dependencies(forge_test perfgate)

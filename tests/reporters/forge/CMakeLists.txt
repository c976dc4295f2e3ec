perfgate_test(forge
  SOURCES comment_test.cpp posting_test.cpp retry_test.cpp
  USES forge
  LABEL program)
add_dependencies(forge_test perfgate)

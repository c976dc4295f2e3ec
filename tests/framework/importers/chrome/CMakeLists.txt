perfgate_test(chrome
  SOURCES corpus_test.cpp export_test.cpp invalid_json_test.cpp jax_test.cpp
          json_test.cpp merged_ranks_test.cpp pytorch_test.cpp
  USES export_chrome import_chrome sampling test_properties
  PRIVATE deps::zlib)

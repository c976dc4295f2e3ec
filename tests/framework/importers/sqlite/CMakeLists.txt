perfgate_test(import_sqlite
  SOURCES corpus_test.cpp database_file_test.cpp export_test.cpp nsys_report_test.cpp nsys_test.cpp
          nvprof_database_test.cpp
  USES export_sqlite import_sqlite sampling sqlite test_properties
  PRIVATE deps::zlib)

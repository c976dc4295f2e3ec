perfgate_test(formats
  SOURCES json_test.cpp live_spool_test.cpp report_json_test.cpp spool_memory_test.cpp
          spool_stacks_test.cpp spool_test.cpp trace_file_test.cpp
  USES formats)

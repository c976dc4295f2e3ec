perfgate_test(stats_tables
  SOURCES operations_csv_test.cpp reports_test.cpp stats_test.cpp
  USES stats_tables test_properties)

add_subdirectory(chrome)
add_subdirectory(sqlite)

perfgate_library(export SOURCES exporter.cpp USES export_chrome export_sqlite stats_tables
  PRIVATE deps::zlib)

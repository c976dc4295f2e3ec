add_subdirectory(common)
add_subdirectory(chrome)
add_subdirectory(sqlite)
add_subdirectory(text)

perfgate_library(importers SOURCES import.cpp runs.cpp USES import_chrome import_sqlite import_text)

add_subdirectory(chrome)
add_subdirectory(common)
add_subdirectory(sqlite)
add_subdirectory(text)

perfgate_test(file_limits SOURCES limits_test.cpp USES importers sqlite suite PRIVATE deps::zlib)
perfgate_test(stored_exports SOURCES stored_exports_test.cpp USES export importers test_properties)

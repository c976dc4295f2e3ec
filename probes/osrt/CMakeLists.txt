# It has its own copy of the spool, whose thread-local data must be there before malloc is: an
# allocator's own mmap and locks come through the shim.
add_library(perfgate_osrt MODULE shim.cpp ../spool/file.cpp ../spool/writer.cpp)
target_link_libraries(perfgate_osrt PRIVATE perfgate_settings Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(perfgate_osrt PRIVATE -ftls-model=initial-exec -fvisibility=hidden)
target_link_options(perfgate_osrt PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,now LINKER:-z,defs)
set_target_properties(perfgate_osrt PROPERTIES UNITY_BUILD OFF)
perfgate_ship(perfgate_osrt ${PERFGATE_PRIVATE_DIR})

add_library(perfgate_files MODULE file_log.cpp)
target_link_libraries(perfgate_files PRIVATE perfgate_settings ${CMAKE_DL_LIBS})
target_compile_options(perfgate_files PRIVATE -fvisibility=hidden)
target_link_options(perfgate_files PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,now LINKER:-z,defs)
perfgate_ship(perfgate_files ${PERFGATE_PRIVATE_DIR})

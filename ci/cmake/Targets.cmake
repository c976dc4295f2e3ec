# Compiler settings and the helpers that declare our targets.

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12)
  message(FATAL_ERROR "perfgate needs GCC 12 or later, and ${CMAKE_CXX_COMPILER} is "
                      "${CMAKE_CXX_COMPILER_VERSION}. Install g++-12 and set CXX=g++-12.")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# The build tree has the installed tree's layout, so one relative path finds the probe in both.
set(PERFGATE_PRIVATE_DIR lib/perfgate CACHE STRING "Where the probe goes, below the prefix")

add_library(perfgate_settings INTERFACE)
target_include_directories(perfgate_settings INTERFACE "${PROJECT_SOURCE_DIR}")
target_compile_options(perfgate_settings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion;-Wno-sign-conversion>"
  # Designated initialisers leave fields at their defaults on purpose.
  "$<$<COMPILE_LANGUAGE:CXX>:-Wno-missing-field-initializers>"
  # GCC 12 warns falsely inside std::string (GCC bug 105329).
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>"
  # Clang warns of what libstdc++ 12 itself calls inside std::stable_sort.
  "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-deprecated-declarations>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${PERFGATE_WERROR}>>:-Werror>")

# perfgate_library(NAME SOURCES ... [PLUGINS ...] [USES ...] [PRIVATE ...]) declares the target
# perfgate_NAME. PLUGINS names folders whose sources all count, since a list in C++ names them already.
# USES names our own lower layers; PRIVATE names third-party libraries. In a sanitized build it is
# sanitized, unless it is under probes/ or is declared UNSANITIZED.
function(perfgate_library name)
  cmake_parse_arguments(arg "UNSANITIZED" "" "SOURCES;PLUGINS;USES;PRIVATE" ${ARGN})
  foreach(folder IN LISTS arg_PLUGINS)
    file(GLOB plugins CONFIGURE_DEPENDS "${folder}/*.cpp")
    list(APPEND arg_SOURCES ${plugins})
  endforeach()
  list(TRANSFORM arg_USES PREPEND perfgate_)
  add_library(perfgate_${name} STATIC ${arg_SOURCES})
  target_link_libraries(perfgate_${name} PUBLIC perfgate_settings ${arg_USES} PRIVATE ${arg_PRIVATE})
  set(probes "${PROJECT_SOURCE_DIR}/probes")
  cmake_path(IS_PREFIX probes "${CMAKE_CURRENT_SOURCE_DIR}" is_guest)
  if(NOT is_guest AND NOT arg_UNSANITIZED)
    perfgate_sanitize(perfgate_${name})
  endif()
endfunction()

# Builds TARGET into DIRECTORY of the build tree and installs it there, needing only glibc.
function(perfgate_ship target directory)
  cmake_parse_arguments(arg "" "COMPONENT" "" ${ARGN})
  if(NOT arg_COMPONENT)
    set(arg_COMPONENT runtime)
  endif()
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${directory}"
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${directory}")
  target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections)
  install(TARGETS ${target} DESTINATION ${directory} COMPONENT ${arg_COMPONENT})
endfunction()

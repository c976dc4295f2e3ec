# Third-party libraries, header-only or static. ci/setup installs them; nothing is downloaded here.

find_package(Threads REQUIRED)

set(missing_packages "")

# Debian's package for Boost only points to another, and its copyright file is not Boost's.
set(boost_math_licence "${PROJECT_SOURCE_DIR}/ci/packaging/boost-licence.txt")

# Takes a library's notice from its Debian PACKAGE if it was FOUND, and else asks for that package.
macro(perfgate_account_for name package found)
  if(NOT ${found})
    list(APPEND missing_packages ${package})
  elseif(DEFINED ${name}_licence)
    perfgate_notice(${name} FILES "${${name}_licence}")
  else()
    perfgate_notice(${name} FILES /usr/share/doc/${package}/copyright)
  endif()
endmacro()

# Declares deps::NAME from a header and, optionally, a static archive, both of the Debian PACKAGE.
function(perfgate_dependency name package)
  cmake_parse_arguments(arg "" "HEADER;ARCHIVE" "DEFINES" ${ARGN})
  add_library(deps::${name} INTERFACE IMPORTED GLOBAL)
  find_path(PERFGATE_${name}_INCLUDE ${arg_HEADER})
  set(found "${PERFGATE_${name}_INCLUDE}")
  target_include_directories(deps::${name} SYSTEM INTERFACE "${PERFGATE_${name}_INCLUDE}")
  target_compile_definitions(deps::${name} INTERFACE ${arg_DEFINES})
  if(found AND arg_ARCHIVE)
    find_library(PERFGATE_${name}_ARCHIVE ${arg_ARCHIVE})
    set(found "${PERFGATE_${name}_ARCHIVE}")
    target_link_libraries(deps::${name} INTERFACE "${PERFGATE_${name}_ARCHIVE}")
  endif()
  perfgate_account_for(${name} ${package} found)
  set(missing_packages ${missing_packages} PARENT_SCOPE)
endfunction()

find_package(fmt QUIET)
perfgate_account_for(fmt libfmt-dev fmt_FOUND)
find_package(nlohmann_json QUIET)
perfgate_account_for(nlohmann_json nlohmann-json3-dev nlohmann_json_FOUND)

perfgate_dependency(boost_math libboost-math-dev HEADER boost/math/distributions/students_t.hpp)
perfgate_dependency(cli11 libcli11-dev HEADER CLI/CLI.hpp)
perfgate_dependency(pugixml libpugixml-dev HEADER pugixml.hpp ARCHIVE libpugixml.a)
perfgate_dependency(sqlite libsqlite3-dev HEADER sqlite3.h ARCHIVE libsqlite3.a)
perfgate_dependency(toml libtomlplusplus-dev HEADER toml++/toml.h DEFINES TOML_HEADER_ONLY=1)
perfgate_dependency(zlib zlib1g-dev HEADER zlib.h ARCHIVE libz.a)
perfgate_dependency(zstd libzstd-dev HEADER zstd.h ARCHIVE libzstd.a)

if(missing_packages)
  list(JOIN missing_packages " " missing_packages)
  message(FATAL_ERROR "Libraries that perfgate needs are missing. On Debian 12, Ubuntu 24.04 and "
          "later, run\n  apt-get install ${missing_packages}\nElsewhere install their equivalents, "
          "static archives included, or use a ready-built package: see docs/install.md.")
endif()

# Header-only, fmt costs every translation unit several seconds.
option(PERFGATE_COMPILE_FMT "Compile fmt once, where it is version 9" OFF)
if(fmt_VERSION_MAJOR EQUAL 9)
  add_library(perfgate_fmt STATIC EXCLUDE_FROM_ALL
              "${PROJECT_SOURCE_DIR}/ci/packaging/fmt_instances.cpp")
  target_include_directories(perfgate_fmt SYSTEM PUBLIC
                             $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)
endif()
if(PERFGATE_COMPILE_FMT AND TARGET perfgate_fmt)
  add_library(deps::fmt ALIAS perfgate_fmt)
else()
  add_library(deps::fmt ALIAS fmt::fmt-header-only)
endif()

#pragma once

#include <cstdlib>
#include <string>
#include <string_view>

#include "tests/support/files.hpp"

namespace perfgate::test {

/// The stored file of one version of a format: tests/fixtures/formats/version-N.EXTENSION.
inline Path stored_file(int version, std::string_view extension) {
  return source_file("tests/fixtures/formats") /
         ("version-" + std::to_string(version)).append(extension);
}

/// Whether the stored file of each format's newest version is to be written anew.
inline bool updating_stored_files() {
  return std::getenv("PERFGATE_UPDATE_GOLDEN") != nullptr;
}

}  // namespace perfgate::test

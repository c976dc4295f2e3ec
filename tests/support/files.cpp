#include "tests/support/files.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

#include "framework/system/atomic_file.hpp"

namespace perfgate::test {

Path source_file(std::string_view relative) {
  const char* moved = std::getenv("PERFGATE_SOURCE_DIR");
  return Path(moved != nullptr ? moved : PERFGATE_SOURCE_DIR) / relative;
}

std::optional<Path> corpus_file(std::string_view relative) {
  const char* chosen = std::getenv("PERFGATE_CORPUS");
  const Path file = (chosen != nullptr ? chosen : source_file("../shared/corpus")) / relative;
  return std::filesystem::exists(file) ? std::optional(file) : std::nullopt;
}

void expect_golden(std::string_view name, const std::string& actual) {
  const Path file = source_file("tests/fixtures/golden") / name;
  if (std::getenv("PERFGATE_UPDATE_GOLDEN") != nullptr) {
    write_file(file, actual);
  }
  EXPECT_EQ(read_file(file), actual) << "to accept the change, set PERFGATE_UPDATE_GOLDEN=1";
}

}  // namespace perfgate::test

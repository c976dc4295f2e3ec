#pragma once

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <string>

#include "framework/importers/text/importers.hpp"
#include "framework/system/atomic_file.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"

namespace perfgate::test {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pair;

/// Imports `text`, which `importer` must recognise.
inline Trace import_text(const Importer& importer, const std::string& text) {
  const TemporaryFolder folder;
  write_file(folder.path() / "file", text);
  EXPECT_TRUE(importer.recognises({folder.path() / "file", text}));
  return importer.read(folder.path() / "file");
}

/// Gives the figures that the corpus expects of its files, and skips without it.
class TextCorpus : public ::testing::Test {
 protected:
  void SetUp() override {
    const std::optional<Path> file = corpus_file("expected.json");
    if (!file) {
      GTEST_SKIP() << "the corpus is absent; PERFGATE_CORPUS names its folder";
    }
    expected = nlohmann::json::parse(read_file(*file)).at("files");
  }

  static Trace import(const Importer& importer, const std::string& name) {
    return import_text(importer, read_file(corpus_file(name).value()));
  }

  nlohmann::json expected;
};

}  // namespace perfgate::test

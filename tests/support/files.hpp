#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "framework/system/files.hpp"

namespace perfgate::test {

/// A file of the checkout.
Path source_file(std::string_view relative);

/// A file of the corpus of other tools' files, which is no part of the project: in
/// $PERFGATE_CORPUS, else in ../shared/corpus. Nothing if it is absent, and the test then skips.
std::optional<Path> corpus_file(std::string_view relative);

/// Expects `actual` to equal tests/fixtures/golden/NAME. With PERFGATE_UPDATE_GOLDEN set, writes
/// that file instead.
void expect_golden(std::string_view name, const std::string& actual);

}  // namespace perfgate::test

#pragma once

#include <string>
#include <string_view>

#include "framework/importers/chrome/pytorch.hpp"
#include "framework/system/atomic_file.hpp"
#include "framework/system/files.hpp"
#include "tests/support/errors.hpp"

namespace perfgate::test {

inline Trace import_json(std::string_view text) {
  const TemporaryFolder folder;
  write_file(folder.path() / "trace", text);
  return pytorch_importer().read(folder.path() / "trace");
}

inline std::string import_error(std::string_view text) {
  return error_of([&] { import_json(text); });
}

/// A file with `events`, and after them the top-level members `rest`, each led by a comma.
inline std::string kineto_file(const std::string& events, const std::string& rest = "") {
  return R"({"schemaVersion": 1, "traceEvents": [)" + events + "]" + rest + "}";
}

/// A complete event of thread 11 of process 10, unless `rest` says otherwise.
inline std::string slice(const std::string& category, const std::string& name,
                         const std::string& rest = "") {
  return R"({"ph": "X", "cat": ")" + category + R"(", "name": ")" + name +
         R"(", "pid": 10, "tid": 11, "ts": 5, "dur": 2)" + (rest.empty() ? "" : ", ") + rest + "}";
}

}  // namespace perfgate::test

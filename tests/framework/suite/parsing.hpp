#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "framework/suite/load.hpp"
#include "tests/support/errors.hpp"

namespace perfgate::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

/// `text` as the suite file `s.toml`.
inline Suite suite_of(const std::string& text, const Variables& environment = {}) {
  return parse_suite(text, "s.toml", environment);
}

/// A complete workload on three lines, and then `lines`, which so start at line 4.
inline std::string workload_with(const std::string& lines) {
  return "[[workload]]\nname = 'w'\ncommand = ['app']\n" + lines + "\n";
}

inline Workload first_workload(const std::string& text, const Variables& environment = {}) {
  return suite_of(text, environment).workloads.at(0);
}

/// "place: cause | hint" for the mistake in `text`.
inline std::string mistake_in(const std::string& text, const Variables& environment = {}) {
  return error_of([&] { suite_of(text, environment); });
}

/// Matches a mistake at "line:column" of `s.toml` by a part of its cause and of its hint.
inline testing::Matcher<std::string> is_mistake(const std::string& position,
                                                const std::string& cause, const std::string& hint) {
  const auto cause_of = [](const std::string& text) { return text.substr(0, text.find(" | ")); };
  const auto hint_of = [](const std::string& text) { return text.substr(text.find(" | ") + 1); };
  return AllOf(StartsWith("s.toml:" + position + ": "),
               testing::ResultOf(cause_of, HasSubstr(cause)),
               testing::ResultOf(hint_of, HasSubstr(hint)));
}

/// A suite, or a part of one, and the mistake to be found in it.
struct Mistake {
  std::string text;
  std::string position;
  std::string cause;
  std::string hint;
};

/// Expects each mistake, with its text placed between `before` and `after`.
inline void expect_mistakes(const std::string& before, const std::vector<Mistake>& mistakes,
                            const std::string& after = "\n") {
  for (const auto& [text, position, cause, hint] : mistakes) {
    EXPECT_THAT(mistake_in(std::string(before).append(text).append(after)),
                is_mistake(position, cause, hint))
        << text.substr(0, 200);
  }
}

/// Expects each mistake, with its text from line 4 of a complete workload.
inline void expect_workload_mistakes(const std::vector<Mistake>& mistakes) {
  expect_mistakes("[[workload]]\nname = 'w'\ncommand = ['app']\n", mistakes);
}

}  // namespace perfgate::test

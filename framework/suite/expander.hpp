#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "framework/model/suite.hpp"
#include "framework/suite/located.hpp"
#include "framework/system/process.hpp"
#include "framework/system/secrets.hpp"

namespace perfgate::suite_file {

/// Text with its variables expanded.
struct Expansion {
  std::string value;
  /// `value`, with each secret left as `${NAME}`, and no credentials in a variable's URL.
  std::string shown;
  /// The matrix axes that went into it.
  std::set<std::string> axes;
};

/// A suite's size so far. Defaults, matrices and variables multiply it, so that a small file could
/// fill the memory.
class SuiteSize {
 public:
  /// Throws an Error at `place` if these take it beyond its limit.
  void add(std::size_t bytes, const Place& place);

 private:
  std::size_t bytes_ = 0;
};

/// Expands `${NAME}` and `${NAME:-default}`. What it is given must outlive it.
class Expander {
 public:
  /// Each use of a variable adds to `size`.
  Expander(const Variables& matrix, const Variables& environment, SuiteSize& size);

  /// One that also sees a workload's `env`, after the matrix and before the environment.
  Expander with_env(const std::map<std::string, Setting>& env) const;

  /// Throws an Error for a malformed reference, an unset variable with no default, or a result
  /// that is too long.
  Expansion expand(const Text& text) const;

  /// `expand` for text that baselines and reports hold in full, so that a secret is an Error too.
  Expansion expand_public(const Text& text) const;

 private:
  void append(std::string_view text, const Place& place, int depth, Expansion& result) const;
  void append_reference(std::string_view body, const Place& place, int depth,
                        Expansion& result) const;
  std::optional<Setting> find(const std::string& name) const;
  std::string unset_hint(const std::string& name) const;

  const Variables* matrix_;
  const std::map<std::string, Setting>* env_ = nullptr;
  const Variables* environment_;
  SuiteSize* size_;
  Secrets secrets_;
};

}  // namespace perfgate::suite_file

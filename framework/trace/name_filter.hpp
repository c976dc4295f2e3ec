#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "framework/model/trace.hpp"

namespace perfgate {

/// Applies a test to a trace's names, once for each, however many events share them.
template <typename Test>
class NameFilter {
 public:
  NameFilter(const Names& names, Test test)
      : names_(&names), test_(std::move(test)), answers_(names.size()) {}

  bool operator()(NameId id) {
    std::optional<bool>& answer = answers_.at(id);
    if (!answer) {
      answer = test_((*names_)[id]);
    }
    return *answer;
  }

 private:
  const Names* names_;
  Test test_;
  std::vector<std::optional<bool>> answers_;
};

}  // namespace perfgate

#pragma once

#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "framework/model/trace.hpp"

namespace perfgate {

/// Applies a function to a trace's names, once for each, however many events share them.
template <typename Function>
class PerName {
 public:
  PerName(const Names& names, Function function)
      : names_(&names), function_(std::move(function)), answers_(names.size()) {}

  const auto& operator()(NameId id) {
    auto& answer = answers_.at(id);
    if (!answer) {
      answer = function_((*names_)[id]);
    }
    return *answer;
  }

 private:
  const Names* names_;
  Function function_;
  std::vector<std::optional<std::invoke_result_t<Function, const std::string&>>> answers_;
};

}  // namespace perfgate

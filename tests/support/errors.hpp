#pragma once

#include <string>

#include "framework/base/error.hpp"

namespace perfgate::test {

/// "place: cause | hint" of the Error that `action` throws, or "no error".
template <typename Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return std::string(error.what()) + " | " + error.hint();
  }
  return "no error";
}

}  // namespace perfgate::test

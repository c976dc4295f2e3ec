#pragma once

#include <string>

#include "framework/diagnosis/evidence.hpp"

namespace perfgate::diagnosis {

/// What the samples of origin runs say of the host time that was added. Without such runs, or if
/// they added none, all is zero and empty.
struct AddedHostTime {
  /// The fraction in which a thread was asleep, and the rest.
  double blocked = 0;
  double computing = 0;
  /// The fraction at lines of the program whose text writes or reads a file.
  double at_file_calls = 0;
  /// The operator that has more than half of it, if one has, and that fraction.
  std::string operator_name;
  double in_operator = 0;
};

AddedHostTime added_host_time(const Evidence& evidence);

}  // namespace perfgate::diagnosis

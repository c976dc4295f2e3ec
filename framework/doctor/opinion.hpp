#pragma once

#include <string>
#include <vector>

#include "framework/base/names.hpp"
#include "framework/doctor/facts.hpp"

namespace perfgate::doctor {

/// `failed` stops every GPU gate; a `warning` stops only some, or makes them noisier.
enum class Health { ok, warning, unknown, failed };
inline constexpr EnumNames<Health, 4> k_health_names{{"ok", "warning", "unknown", "failed"}};

/// One line of the opinion.
struct Remark {
  std::string part;
  Health health = Health::unknown;
  std::string state;
  /// May be empty.
  std::string remedy;
};

struct Opinion {
  std::vector<Remark> remarks;
  /// Only if GPU work was really traced. Otherwise some remark is `failed`.
  bool can_gate = false;
};

Opinion form_opinion(const Facts& facts);

}  // namespace perfgate::doctor

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "framework/model/check.hpp"

namespace perfgate {

/// Marks a check that does not gate.
inline constexpr std::string_view k_report_only = "report only";

/// A check's figures, with as many digits as it takes to tell a value from a limit or from an
/// exact baseline. A field that does not apply is empty.
struct CheckText {
  /// "1.20 ms", or "n/a" for a value that the budget needs and that was not measured.
  std::string baseline;
  std::string current;
  /// "+11.7%", "+47.0pp" or "+1 B".
  std::string change;
  /// "+9.8% to +13.5%" or "too few runs". An exact change has none.
  std::string interval;
  /// "+5%", "+0%, max 120 MB" or "none".
  std::string limits;
};

CheckText check_text(const Check& check);

/// The values at which its budget draws its lines.
std::vector<double> limit_values(const Check& check);

/// "+3.1%"; or as a difference, for a fraction and from zero.
std::string change_text(double before, double after, Unit unit);

/// "kernel_time", or with a scope "kernel_time kernel:*gemm*". Not escaped.
std::string check_name(const Check& check);

/// The figures on one line: "1.20 ms -> 1.34 ms, +11.7% (95% interval +9.8% to +13.5%; limit +5%)".
std::string check_sentence(const Check& check);

}  // namespace perfgate

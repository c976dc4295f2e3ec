#pragma once

namespace perfgate::stats {

// Each is the value that its distribution exceeds with probability `tail`, which must be between 0
// and 1. Degrees of freedom must be positive.

double normal_critical(double tail);
double t_critical(double freedom, double tail);
double f_critical(double numerator_freedom, double denominator_freedom, double tail);

/// The chance that `drawn` of `all` things, `marked` of which are, hold `found` marked ones or
/// more. It is one tail of Fisher's exact test.
double hypergeometric_tail(unsigned found, unsigned marked, unsigned drawn, unsigned all);

}  // namespace perfgate::stats

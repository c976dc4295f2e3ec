#include "framework/stats/distributions.hpp"

#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/hypergeometric.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>

namespace perfgate::stats {
namespace {

namespace math = boost::math;
// By default Boost computes in long double, several times slower, for digits that nobody reads.
using InDouble = math::policies::policy<math::policies::promote_double<false>>;

}  // namespace

double normal_critical(double tail) {
  return math::quantile(math::complement(math::normal_distribution<double, InDouble>(), tail));
}

double t_critical(double freedom, double tail) {
  const math::students_t_distribution<double, InDouble> distribution(freedom);
  return math::quantile(math::complement(distribution, tail));
}

double f_critical(double numerator_freedom, double denominator_freedom, double tail) {
  const math::fisher_f_distribution<double, InDouble> distribution(numerator_freedom,
                                                                   denominator_freedom);
  return math::quantile(math::complement(distribution, tail));
}

double hypergeometric_tail(unsigned found, unsigned marked, unsigned drawn, unsigned all) {
  const math::hypergeometric_distribution<double, InDouble> distribution(marked, drawn, all);
  return math::cdf(math::complement(distribution, found)) + math::pdf(distribution, found);
}

}  // namespace perfgate::stats

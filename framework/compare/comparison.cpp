#include "framework/compare/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "framework/stats/distributions.hpp"
#include "framework/stats/outliers.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate {
namespace {

std::vector<double> on_scale(std::span<const double> samples, bool logarithmic) {
  std::vector<double> values(samples.begin(), samples.end());
  if (logarithmic) {
    std::ranges::transform(values, values.begin(), [](double value) { return std::log(value); });
  }
  return values;
}

struct Sets {
  std::vector<double> before;
  std::vector<double> after;
};

std::vector<double> differences(const Sets& pairs) {
  std::vector<double> values(pairs.after.size());
  std::ranges::transform(pairs.after, pairs.before, values.begin(), std::minus<>());
  return values;
}

Sets usual_runs(const Sets& all) {
  return {stats::without_outliers(all.before, all.after),
          stats::without_outliers(all.after, all.before)};
}

/// What happens to both runs of a pair makes no outlier.
Sets usual_pairs(const Sets& all) {
  const std::vector<double> each = differences(all);
  const std::vector<double> usual = stats::without_outliers(each);
  Sets kept;
  for (std::size_t i = 0; i < each.size(); ++i) {
    if (std::ranges::count(usual, each[i]) > 0) {
      kept.before.push_back(all.before[i]);
      kept.after.push_back(all.after[i]);
    }
  }
  return kept;
}

/// Even outliers take only about twice as long. Beyond that, it is no news that the slower side
/// is also the noisier, and no cause to doubt it.
bool far_apart(std::span<const double> baseline, std::span<const double> current) {
  constexpr double factor = 2.5;
  return std::ranges::min(baseline) > 0 &&
         std::ranges::min(current) > factor * std::ranges::max(baseline);
}

}  // namespace

Comparison::Comparison(std::span<const double> baseline, std::span<const double> current,
                       Noise noise, bool relative, Outliers outliers, Samples samples) {
  const bool counts = noise == Noise::exact;
  const bool repeats = stats::constant(baseline) && stats::constant(current);
  exact_ = counts && repeats;
  // A count has no outliers: the run that counted more really did more.
  const bool keeps_all = counts || outliers == Outliers::kept;
  // Timing noise is proportional to the time, so it is even on a logarithmic scale.
  logarithmic_ = relative && !keeps_all && !repeats && std::ranges::min(baseline) > 0 &&
                 std::ranges::min(current) > 0;

  const std::vector<double> all_before = on_scale(baseline, logarithmic_);
  const std::vector<double> all_after = on_scale(current, logarithmic_);
  in_pairs_ = samples == Samples::in_pairs && !counts && baseline.size() == current.size() &&
              baseline.size() > 1;
  const auto [before, after] =
      keeps_all ? Sets{all_before, all_after}
                : (in_pairs_ ? usual_pairs : usual_runs)({all_before, all_after});
  runs_ = {static_cast<double>(before.size()), static_cast<double>(after.size())};
  outliers_ = all_after.size() - after.size();
  noise_ = stats::standard_deviation(before).value_or(0);

  baseline_ = logarithmic_ ? std::exp(*stats::mean(before)) : *stats::mean(before);
  current_ = logarithmic_ ? std::exp(*stats::mean(after)) : *stats::mean(after);
  relative_ = relative && baseline_ > 0;
  if (exact_) {
    shift_ = {.value = current_ - baseline_};
  } else if (in_pairs_) {
    // A doubtful outlier neither moves the estimate nor leaves the interval narrow.
    const std::vector<double> each = differences({all_before, all_after});
    shift_ = stats::estimate_mean(keeps_all ? each : stats::without_blatant_outliers(each));
    usual_shift_ = stats::estimate_mean(differences({before, after}));
  } else {
    shift_ =
        (far_apart(baseline, current) ? stats::pooled_shift : stats::estimate_shift)(before, after);
  }
  if (counts && before.size() > 1 && stats::constant(before)) {
    observed_ = {std::ranges::min(after) - baseline_, std::ranges::max(after) - baseline_};
  }
}

Change Comparison::change() const {
  const double difference = current_ - baseline_;
  return {relative_ ? difference / baseline_ : difference, relative_, bounds(k_shown_tail)};
}

std::optional<Bounds> Comparison::bounds(double tail, const Drift& drift) const {
  if (!shift_) {
    return std::nullopt;
  }
  const double shift = shift_->value;
  const double margin = shift - shift_->lower(tail);
  const Bounds drifted = drift_margins(tail, drift);
  Bounds bounds{shift - std::hypot(margin, drifted.high), shift + std::hypot(margin, drifted.low)};
  if (observed_) {
    bounds = {std::max(bounds.low, observed_->low), std::min(bounds.high, observed_->high)};
  }
  return Bounds{to_change(bounds.low), to_change(bounds.high)};
}

Bounds Comparison::reach(double tail, const Drift& drift) const {
  const Bounds margins = drift_margins(tail, drift);
  return {to_change(margins.low), to_change(margins.high)};
}

double Comparison::limit(const Allowance& allowance) const {
  if (allowance.relative == relative_) {
    return allowance.amount;
  }
  return relative_ ? allowance.amount / baseline_ : allowance.amount * std::abs(baseline_);
}

Allowance Comparison::allowance(double change, const Allowance& like) const {
  return relative_ && !like.relative ? Allowance{change * baseline_, false}
                                     : Allowance{change, relative_};
}

bool Comparison::may_be_two_modes() const {
  // A mode holds for a whole run, so the checks of a gate share this chance.
  constexpr double tolerated = 0.005;
  // Against a baseline of one or two, no affordable number of runs gets there.
  constexpr double enough = 6;
  const auto [before, after] = runs_;
  const double worst_share = after / (before + after);
  return after < enough &&
         std::pow(1 - worst_share, before) * std::pow(worst_share, after) > tolerated;
}

Comparison Comparison::with_runs(int baseline, int current) const {
  Comparison projected = *this;
  projected.runs_ = {static_cast<double>(baseline), static_cast<double>(current)};
  projected.shift_ = usual_shift_ ? usual_shift_ : shift_;
  if (shift_) {
    const auto width = [](const auto& runs) { return std::sqrt(1 / runs[0] + 1 / runs[1]); };
    projected.shift_->error *= width(projected.runs_) / width(runs_);
    projected.shift_->freedom = in_pairs_ ? current - 1 : baseline + current - 2;
  }
  return projected;
}

Bounds Comparison::drift_margins(double tail, const Drift& drift) const {
  const double deviations = stats::normal_critical(tail);
  const double grows = drift.exposed * std::expm1(deviations * drift.sigma);
  const double shrinks = -drift.exposed * std::expm1(-deviations * drift.sigma);
  Bounds margins = drift.complement ? Bounds{-grows, shrinks} : Bounds{-shrinks, grows};
  if (logarithmic_) {
    constexpr double nearly_all = std::numeric_limits<double>::epsilon() - 1;
    margins = {std::log1p(std::max(margins.low / baseline_, nearly_all)),
               std::log1p(margins.high / baseline_)};
  }
  const double least = deviations * drift.share_of_noise * noise_;
  return {std::min(margins.low, -least), std::max(margins.high, least)};
}

double Comparison::to_change(double shift) const {
  if (logarithmic_) {
    // Two or three wild runs can give a bound that overflows.
    return std::expm1(std::min(shift, 50.0));
  }
  return relative_ ? shift / baseline_ : shift;
}

}  // namespace perfgate

#include "framework/compare/per_step.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "framework/metrics/metric.hpp"
#include "framework/model/seat.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate {
namespace {

bool adds_up(const Subject& subject, const std::string& quantity) {
  if (if_absent(subject) == IfAbsent::zero) {
    return quantity == k_time || quantity == k_count || quantity == k_bytes;
  }
  if (subject.kind == subjects::k_rank && (quantity == k_delay || quantity == k_unmatched)) {
    return true;
  }
  const std::optional<Scope> scope = scope_of(subject);
  if (scope ? scope->kind == Scope::Kind::benchmark : subject.kind != subjects::k_rank) {
    return false;
  }
  const std::optional<Metric> metric = metric_in(scope.value_or(Scope{}).kind, quantity);
  return metric && metric->adds_up();
}

/// Runs whose own steps are not known are taken to have made the `usual` number.
void scale(std::vector<double>& values, std::span<const double> steps, double usual, double to) {
  for (std::size_t run = 0; run < values.size(); ++run) {
    const double scaled = values[run] * to / (steps.size() == values.size() ? steps[run] : usual);
    values[run] = values[run] == std::round(values[run]) ? std::round(scaled) : scaled;
  }
}

double usual_count(const Record* loop) {
  return loop != nullptr ? stats::median(loop->samples(k_count)).value_or(0) : 0;
}

}  // namespace

std::optional<int> steps_of(const Measurement& measurement) {
  const std::optional<double> steps = stats::median(samples_of(measurement, "step_count"));
  return steps >= 1 && steps < 1e9 ? std::optional(static_cast<int>(*steps)) : std::nullopt;
}

bool have_like_steps(const Measurement& one, const Measurement& other) {
  // A perfgate that stored no marker knew only declared steps.
  const StepMarker declared{StepMarker::Kind::optimizer};
  const StepMarker marker = one.step_marker.value_or(declared);
  if (!mark_the_same(marker, other.step_marker.value_or(declared))) {
    return false;
  }
  const double steps = steps_of(one).value_or(1);
  const double growth = std::log(steps_of(other).value_or(1) / steps);
  if (std::abs(growth) < 0.1) {
    return true;
  }
  // What each step has must grow with their number. If it stays as it was, the loop is as long as
  // ever, and only cut in another way.
  const auto stays = [&](double had, double has) {
    const double own_growth = std::log(has / had);
    return had >= steps / 20 && had > 2 && std::abs(own_growth) < std::abs(own_growth - growth);
  };
  const auto count_stays = [&](const Record& loop) {
    return stays(usual_count(&loop), usual_count(other.find(loop.subject)));
  };
  const auto metric_stays = [&](const char* metric) {
    return stays(typical_of(one, metric), typical_of(other, metric));
  };
  if (std::ranges::any_of(one.all(subjects::k_loop), count_stays)) {
    return false;
  }
  return marker.is_declared() || !(metric_stays("sync_count") || metric_stays("memcpy_count") ||
                                   (marker.is_in_launches() && metric_stays("kernel_count")));
}

bool compare_per_step(const Measurement& one, const Measurement& other) {
  return one.window.starts_with("steps") && one.window == other.window &&
         have_like_steps(one, other);
}

std::shared_ptr<const Measurement> scaled_to_steps(const Measurement& side,
                                                   const Measurement& model) {
  const std::optional<int> from = steps_of(side);
  const std::optional<int> to = steps_of(model);
  if (!from || !to || !compare_per_step(side, model)) {
    return nullptr;
  }
  const Series& steps = *find_series(side, "step_count");
  const std::vector<double> light_steps = steps.light.value_or(std::vector<double>());
  const Record* origin_runs = side.find({subjects::k_origin_run});
  const std::span<const double> origin_steps =
      origin_runs != nullptr ? origin_runs->samples(k_count) : std::span<const double>();
  const auto is_as_wanted = [&](double count) { return count == *to; };
  if (std::ranges::all_of(steps.samples, is_as_wanted) &&
      std::ranges::all_of(light_steps, is_as_wanted) &&
      std::ranges::all_of(origin_steps, is_as_wanted)) {
    return nullptr;
  }

  auto scaled = std::make_shared<Measurement>(side);
  for (Record& record : scaled->records) {
    const std::span<const double> own_steps =
        record.subject.kind == subjects::k_modules ? origin_steps : steps.samples;
    for (auto& [quantity, series] : record.figures) {
      if (adds_up(record.subject, quantity)) {
        scale(series.samples, series.from_counter_runs ? std::span<const double>() : own_steps,
              *from, *to);
        if (series.light) {
          scale(*series.light, light_steps, *from, *to);
        }
      }
    }
  }
  return scaled;
}

}  // namespace perfgate

#include "framework/pipeline/paired/watched_source.hpp"

#include <fmt/format.h>

#include "framework/runner/sources/sources.hpp"

namespace perfgate {
namespace {

class WatchedSource final : public SampleSource {
 public:
  WatchedSource(const Launcher& launcher, const Workload& defined, Side side, SideWatch& watch)
      : inner_(source_for(launcher)), defined_(&defined), side_(side), watch_(&watch) {}

  void set_up() override {
    watched(&SideWatch::end_setup, [&] { inner_->set_up(); });
  }

  void warm_up() override {
    if (defined_->warmup > 0) {
      watched(&SideWatch::end_run, [&] { inner_->warm_up(); });
    }
  }

  Sample take(RunKind kind, int number) override {
    Sample sample;
    watched(&SideWatch::end_run, [&] { sample = inner_->take(kind, number); });
    return sample;
  }

  std::vector<RunKind> take_ahead(std::span<const RunOrder> wanted, SampleSource* partner,
                                  const AnnounceBatch& on_start) override {
    if (const std::optional<Path>& built = watch_->built_in_a_run()) {
      why_no_turns_ =
          fmt::format("its runs write code outside their trees, such as {}", built->string());
      return {};
    }
    auto* const other = dynamic_cast<WatchedSource*>(partner);
    return inner_->take_ahead(wanted, other != nullptr ? other->inner_.get() : nullptr, on_start);
  }

  void follow(const StepMarker& marker) override { inner_->follow(marker); }
  Sample explain(const CounterRequest& request) override { return inner_->explain(request); }
  std::optional<Origins> locate() override { return inner_->locate(); }
  RunLimits limits() const override { return inner_->limits(); }
  Problem with_origin(Problem problem) const override { return inner_->with_origin(problem); }

  /// Without the variables that are set for the sake of watching.
  Provenance provenance() const override {
    Provenance provenance = inner_->provenance();
    std::erase_if(provenance.env,
                  [&](const auto& set) { return !defined_->env.contains(set.first); });
    provenance.why_no_turns = why_no_turns_.empty() ? provenance.why_no_turns : why_no_turns_;
    return provenance;
  }

 private:
  /// A step that fails is examined too, since the other side's code is then the likeliest cause.
  void watched(void (SideWatch::*end_turn)(Side), const std::function<void()>& step) {
    try {
      step();
    } catch (const std::runtime_error&) {
      (watch_->*end_turn)(side_);
      throw;
    }
    (watch_->*end_turn)(side_);
    if (const std::optional<Problem>& fault = watch_->fault(side_)) {
      throw InvalidRun(*fault);
    }
  }

  std::unique_ptr<SampleSource> inner_;
  const Workload* defined_;
  Side side_;
  SideWatch* watch_;
  std::string why_no_turns_;
};

}  // namespace

std::unique_ptr<SampleSource> watched_source(const Launcher& launcher, const Workload& defined,
                                             Side side, SideWatch& watch) {
  return std::make_unique<WatchedSource>(launcher, defined, side, watch);
}

}  // namespace perfgate

#include "framework/model/masking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <utility>

#include "framework/system/url_credentials.hpp"

namespace perfgate {
namespace {

/// Masks distinct names, and numbers those that it would make alike.
class NameMasker {
 public:
  explicit NameMasker(const Secrets& secrets) : secrets_(&secrets) {}

  std::string operator()(const std::string& name) {
    std::string masked = secrets_->masked(name);
    const int uses = masked.find_first_of("$*") == std::string::npos ? 1 : ++uses_[masked];
    return uses == 1 ? masked : fmt::format("{} ({})", masked, uses);
  }

 private:
  const Secrets* secrets_;
  std::unordered_map<std::string, int> uses_;
};

void mask_names(Names& names, const Secrets& secrets) {
  const auto is_clean = [&](NameId id) { return secrets.masked(names[id]) == names[id]; };
  if (std::ranges::all_of(std::views::iota(NameId{0}, static_cast<NameId>(names.size())),
                          is_clean)) {
    return;
  }
  NameMasker mask(secrets);
  Names masked;
  for (NameId id = 1; id < names.size(); ++id) {
    // Events hold the ids, so each name must get its own again.
    for (std::string name = mask(names[id]); masked.intern(name) != id;) {
      name += '\'';
    }
  }
  names = std::move(masked);
}

}  // namespace

Secrets secrets_of(const Workload& workload) {
  Secrets secrets;
  for (const auto& [name, setting] : workload.env) {
    secrets.add(name, setting.value);
  }
  for (const std::string& word : workload.command.argv) {
    secrets.add("", word);
  }
  return secrets;
}

void mask_secrets(Trace& trace, const Secrets& secrets, std::string_view published) {
  trace.command = secrets.masked(trace.command);
  for (Problem& loss : trace.losses) {
    mask_secrets(loss, secrets);
  }
  const Secrets in_names = secrets.for_names(published);
  mask_names(trace.names, in_names);
  NameMasker mask(in_names);
  for (BenchmarkResult& result : trace.benchmarks) {
    result.name = mask(result.name);
    result.message = secrets.masked(result.message);
    NameMasker mask_counter(in_names);
    for (const auto& [counter, value] : std::exchange(result.values, {})) {
      result.values.emplace(mask_counter(counter), value);
    }
  }
}

void mask_secrets(Problem& problem, const Secrets& secrets) {
  problem.cause = secrets.masked(problem.cause);
  problem.remedy = secrets.masked(problem.remedy);
}

void mask_secrets(Measurement& measurement, const Secrets& secrets) {
  const auto mask = [&](std::string& text) {
    text = secrets.masked(without_url_credentials(text));
  };
  mask(measurement.command);
  mask(measurement.reason);
  for (auto& [name, value] : measurement.env) {
    mask(value);
  }
}

}  // namespace perfgate

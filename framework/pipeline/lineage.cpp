#include "framework/pipeline/lineage.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/pipeline/paired/file_kinds.hpp"
#include "framework/pipeline/selection.hpp"
#include "framework/suite/load.hpp"

namespace perfgate {
namespace {

/// Equal for workloads that run the same.
std::string work_of(const Workload& workload) {
  std::vector<std::string> words = workload.command.argv;
  words.push_back(workload.traces);
  for (const auto& [name, setting] : workload.env) {
    words.push_back(name + "=" + setting.value);
  }
  return shell_join(words);
}

std::ptrdiff_t parts_in_common(const Path& a, const Path& b) {
  return std::ranges::count_if(a,
                               [&](const Path& part) { return std::ranges::count(b, part) > 0; });
}

}  // namespace

Lineage::Lineage(BothSides<Path> roots, std::vector<Workload> gated)
    : roots_(std::move(roots)), gated_(std::move(gated)) {}

const Workload* Lineage::predecessor_of(const Workload& head) {
  const ByName& suite = suite_at(Side::base, file_of(Side::head, head));
  const auto namesake = suite.find(head.name);
  return namesake != suite.end() ? &namesake->second : likeliest_departed(head);
}

const std::vector<std::string>& Lineage::removed_beside(const Workload& head) {
  const Path own = file_of(Side::head, head);
  if (const auto known = removed_.find(own); known != removed_.end()) {
    return known->second;
  }
  std::set<Path> files{own};
  std::set<const Workload*> kept;
  for (const auto& [name, sibling] : suite_at(Side::head, own)) {
    if (const Workload* former = predecessor_of(sibling)) {
      files.insert(file_of(Side::base, *former));
      kept.insert(former);
    }
  }
  // A new file may stand in for any that has gone.
  if (suite_at(Side::base, own).empty()) {
    for (const auto& [name, former] : departed().by_name) {
      if (!std::filesystem::exists(roots_.head / file_of(Side::base, *former))) {
        files.insert(file_of(Side::base, *former));
      }
    }
  }
  std::vector<std::string> titles;
  for (const Path& file : files) {
    for (const auto& [name, former] : suite_at(Side::base, file)) {
      if (!kept.contains(&former) && !suite_at(Side::head, file).contains(name) &&
          !succeeded().contains(&former)) {
        titles.push_back(Title{former.suite, name}.text());
      }
    }
  }
  return removed_[own] = titles;
}

const Lineage::ByName& Lineage::suite_at(Side side, const Path& relative) {
  if (!suites_[side].contains(relative)) {
    ByName workloads;
    if (const Path file = roots_[side] / relative; std::filesystem::exists(file)) {
      for (const Workload& workload : load_suite(file, current_variables()).workloads) {
        workloads.emplace(workload.name, workload);
      }
    }
    suites_[side].emplace(relative, std::move(workloads));
  }
  return suites_[side].at(relative);
}

const Lineage::ByName& Lineage::sound_suite_at(Side side, const Path& relative) {
  try {
    return suite_at(side, relative);
  } catch (const Error&) {
    static const ByName none;
    return none;
  }
}

Path Lineage::file_of(Side side, const Workload& workload) const {
  return (workload.folder / Path(workload.place.file).filename()).lexically_relative(roots_[side]);
}

const Lineage::Departed& Lineage::departed() {
  if (departed_) {
    return *departed_;
  }
  Departed& found = departed_.emplace();
  // A suite need not end in .toml, but then it is known only where the head has one too.
  std::set<Path> files;
  for (const Workload& workload : gated_) {
    files.insert(file_of(Side::head, workload));
  }
  for (const Path& file : project_files(roots_.base)) {
    if (file.extension() == ".toml") {
      files.insert(file);
    }
  }
  for (const Path& file : files) {
    for (const auto& [name, workload] : sound_suite_at(Side::base, file)) {
      if (!sound_suite_at(Side::head, file).contains(name)) {
        found.by_name.emplace(name, &workload);
        found.by_work.emplace(work_of(workload), &workload);
      }
    }
  }
  return found;
}

const Workload* Lineage::likeliest_departed(const Workload& head) {
  const Workload* best = nullptr;
  std::tuple<bool, bool, bool, std::ptrdiff_t> best_likeness;
  const auto consider = [&](const Index::value_type& entry) {
    const Workload& former = *entry.second;
    const Path file = file_of(Side::base, former);
    const bool same_name = former.name == head.name;
    const bool same_suite = former.suite == head.suite;
    const bool same_work = work_of(former) == work_of(head);
    const bool same_place =
        former.cwd.lexically_relative(roots_.base) == head.cwd.lexically_relative(roots_.head);
    // Projects that stay apart may each have a "train", or a "./bench".
    const bool is_related = (same_name && (same_suite || same_work)) || (same_work && same_place) ||
                            !std::filesystem::exists(roots_.head / file);
    const std::tuple likeness(same_name, same_suite, same_work,
                              parts_in_common(file, file_of(Side::head, head)));
    if (is_related && (best == nullptr || likeness > best_likeness)) {
      best = &former;
      best_likeness = likeness;
    }
  };
  const auto [first_named, end_named] = departed().by_name.equal_range(head.name);
  std::for_each(first_named, end_named, consider);
  if (best == nullptr) {
    const auto [first_alike, end_alike] = departed().by_work.equal_range(work_of(head));
    std::for_each(first_alike, end_alike, consider);
  }
  return best;
}

const std::set<const Workload*>& Lineage::succeeded() {
  if (!succeeded_) {
    succeeded_.emplace();
    for (const Workload& head : gated_) {
      if (!sound_suite_at(Side::base, file_of(Side::head, head)).contains(head.name)) {
        succeeded_->insert(likeliest_departed(head));
      }
    }
  }
  return *succeeded_;
}

}  // namespace perfgate

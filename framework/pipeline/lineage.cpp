#include "framework/pipeline/lineage.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/pipeline/paired/file_kinds.hpp"
#include "framework/pipeline/selection.hpp"
#include "framework/suite/load.hpp"
#include "framework/system/file_pattern.hpp"

namespace perfgate {
namespace {

/// The parts of a workload's command and variables that may each be a path.
std::vector<std::string> words_of(const Workload& workload) {
  std::vector<std::string> texts = workload.command.argv;
  for (const auto& [name, setting] : workload.env) {
    texts.push_back(name + "=" + setting.value);
  }
  std::vector<std::string> words;
  for (const std::string& text : texts) {
    for (const std::string_view word : split_at_any(text, k_around_paths)) {
      words.push_back(replace_all(word, "$PWD", "."));
    }
  }
  return words;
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
    for (const auto& [name, former] : departed()) {
      if (const Path file = file_of(Side::base, *former.workload);
          !std::filesystem::exists(roots_.head / file)) {
        files.insert(file);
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

Lineage::Work Lineage::work_of(Side side, const Workload& workload) const {
  const auto in_head = [&](const Path& folder) {
    return roots_.head / folder.lexically_relative(roots_[side]);
  };
  Work work;
  for (const std::string& word : words_of(workload)) {
    work.push_back({word, {real_path(in_head(workload.cwd) / word)}});
  }
  if (!workload.traces.empty()) {
    Word& traces = work.emplace_back(Word{workload.traces});
    for (const Path& file : matching_files(in_head(workload.folder), workload.traces)) {
      traces.leads_to.insert(real_path(file));
    }
    // A setup may be yet to record them.
    if (traces.leads_to.empty()) {
      traces.leads_to = {real_path(in_head(workload.folder) / workload.traces)};
    }
  }
  return work;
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
        found.emplace(name, Former{&workload, work_of(Side::base, workload)});
      }
    }
  }
  return found;
}

const Workload* Lineage::likeliest_departed(const Workload& head) {
  const Workload* best = nullptr;
  std::tuple<bool, bool, bool, std::ptrdiff_t> best_likeness;
  const Work work = work_of(Side::head, head);
  const auto consider = [&](const Departed::value_type& entry) {
    const auto& [former, its_work] = entry.second;
    const bool same_name = former->name == head.name;
    const bool same_work = std::ranges::equal(its_work, work, [](const Word& a, const Word& b) {
      return a.written == b.written || a.leads_to == b.leads_to;
    });
    if (!same_name && !same_work) {
      return;
    }
    const Path file = file_of(Side::base, *former);
    const bool same_suite = former->suite == head.suite;
    const bool path_was_respelled =
        same_work && !std::ranges::equal(its_work, work, {}, &Word::written, &Word::written);
    const bool same_place = path_was_respelled || former->cwd.lexically_relative(roots_.base) ==
                                                      head.cwd.lexically_relative(roots_.head);
    // Projects that stay apart may each have a "train", or a "./bench".
    const bool is_related = (same_name && (same_suite || same_work)) || (same_work && same_place) ||
                            !std::filesystem::exists(roots_.head / file);
    const std::tuple likeness(same_name, same_suite, same_work,
                              parts_in_common(file, file_of(Side::head, head)));
    if (is_related && (best == nullptr || likeness > best_likeness)) {
      best = former;
      best_likeness = likeness;
    }
  };
  const auto [first_named, end_named] = departed().equal_range(head.name);
  std::for_each(first_named, end_named, consider);
  if (best == nullptr) {
    std::ranges::for_each(departed(), consider);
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

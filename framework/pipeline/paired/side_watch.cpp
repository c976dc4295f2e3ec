#include "framework/pipeline/paired/side_watch.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <thread>
#include <utility>

#include "framework/pipeline/paired/file_kinds.hpp"
#include "framework/pipeline/paired/own_files.hpp"
#include "framework/runner/installation.hpp"
#include "framework/system/file_pattern.hpp"

namespace perfgate {
namespace {

constexpr const char* k_build_apart =
    "have 'setup' build or install into the tree, by a relative path, and run from there; for "
    "Python, 'pip install -e' or a virtual environment in each tree will do";

Nanos since_epoch(const timespec& time) {
  return std::chrono::seconds(time.tv_sec) + Nanos(time.tv_nsec);
}

Nanos time_on(clockid_t clock) {
  timespec time{};
  ::clock_gettime(clock, &time);
  return since_epoch(time);
}

/// A time between the stamps of earlier and later changes to files, whose clock lags by a tick.
Nanos dividing_time() {
  const Nanos now = time_on(CLOCK_REALTIME);
  for (int tries = 0; tries < 20 && time_on(CLOCK_REALTIME_COARSE) <= now; ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return now;
}

/// Tools keep their state in hidden folders, and a few their builds.
bool is_in_tool_folder(const Path& relative) {
  return std::ranges::any_of(relative.parent_path(), [](const Path& folder) {
    return folder.native().starts_with('.') && folder != ".build" && folder != ".libs";
  });
}

/// Installing writes one into a package, and it holds no more than a number.
bool is_version_module(const Path& file) {
  const Path name = file.filename();
  return name == "_version.py" || name == "version.py" || name == "__version__.py";
}

}  // namespace

SideWatch::SideWatch(const TreePair& trees, const BothSides<Workload>& workloads)
    : trees_(&trees), start_(dividing_time()) {
  for (const Side side : {Side::head, Side::base}) {
    sides_[side].workload = on_own_files(workloads[side], side, trees, sides_[side].log);
  }
}

void SideWatch::end_setup(Side side) {
  end_turn(side, true, {});
}

void SideWatch::end_run(Side side) {
  const Workload& own = workload(side);
  if (own.source != Source::traces) {
    const std::vector<Path> named = named_paths(own);
    end_turn(side, false, named);
    if (!fault(side)) {
      sides_[side].fault = unseen_trespass(named);
    }
  } else if (sides_[side].ran.empty()) {
    const std::vector<Path> files = matching_files(own.folder, own.traces);
    end_turn(side, false, files);
    if (!files.empty() && sides_.base.ran == sides_.head.ran) {
      sides_.base.fault = Problem{
          fmt::format("both sides read the same traces, such as {}", files.front().string()),
          "give 'traces' a path inside the tree, or gate on a stored baseline"};
    }
  }
}

bool SideWatch::saw_own_files() const {
  return std::ranges::any_of(std::array{Side::head, Side::base}, [&](Side side) {
    return std::ranges::any_of(sides_[side].used, [&](const Path& file) {
      return trees_->owner(file) == side && !is_shared(file);
    });
  });
}

std::optional<Path> SideWatch::ignored_input() const {
  for (const auto& [file, version] : sides_.head.ran) {
    std::error_code ignored;
    if (trees_->owner(file) == Side::head && !is_shared(file) && !trees_->is_source(file) &&
        !is_cached(trees_->relative(file)) && writer_of(file) == nullptr &&
        !sides_.base.used.contains(file) && !std::filesystem::exists(trees_->twin(file), ignored)) {
      return trees_->relative(file);
    }
  }
  return std::nullopt;
}

bool SideWatch::saw_uncommitted_difference() const {
  return std::ranges::any_of(sides_.head.used, [&](const Path& file) {
    // A fresh checkout lacks all that git ignores, which is then no sign of a change.
    if (trees_->owner(file) != Side::head || sides_.base.used.contains(file) ||
        writer_of(file) != nullptr || is_cached(trees_->relative(file)) ||
        !(trees_->base_is_folder() || trees_->is_source(file))) {
      return false;
    }
    std::error_code ignored;
    const Path twin = trees_->twin(file);
    return !std::filesystem::exists(twin, ignored) ||
           (writer_of(twin) == nullptr && contents_differ(file, twin));
  });
}

void SideWatch::end_turn(Side side, bool is_setup, const std::vector<Path>& named) {
  Turn& turn = turns_.emplace_back(Turn{side, is_setup, dividing_time()});
  Usage& own = sides_[side];
  std::set<std::string> paths = own.log.take();
  paths.insert(named.begin(), named.end());
  std::vector<Path> fresh;
  for (const Path& file : real_files(paths)) {
    const Turn* writer = writer_of(file);
    const Nanos version = writer != nullptr ? writer->end : start_;
    if (own.used.insert(file).second && trees_->owner(file) == side && trees_->is_changed(file)) {
      turn.changes_read.push_back(file);
    }
    if (is_setup || std::exchange(own.ran[file], version) != version) {
      fresh.push_back(file);
    }
  }
  for (const Path& file : fresh) {
    if (std::optional<Problem> found = examine(file); found && !own.fault) {
      own.fault = std::move(found);
    }
  }
}

std::set<Path> SideWatch::real_files(const std::set<std::string>& paths) {
  const Path ours = installed_file("");
  std::set<Path> files;
  std::error_code ignored;
  for (const std::string& spelt : paths) {
    // These lead elsewhere for each process.
    if (spelt.starts_with("/proc/") || spelt.starts_with("/dev/fd/") ||
        spelt.starts_with("/dev/std") || spelt.starts_with("/sys/")) {
      continue;
    }
    const Path path = behind_bytecode(spelt);
    const auto [folder, is_new] = real_folders_.try_emplace(path.parent_path());
    if (is_new || folder->second.empty()) {
      folder->second = std::filesystem::canonical(folder->first, ignored);
    }
    const Path file = std::filesystem::is_symlink(path, ignored)
                          ? std::filesystem::canonical(path, ignored)
                          : folder->second / path.filename();
    if (file.is_absolute() && std::filesystem::is_regular_file(file, ignored) &&
        !file.native().starts_with(ours.native())) {
      files.insert(file);
    }
  }
  return files;
}

const SideWatch::Turn* SideWatch::writer_of(const Path& file) const {
  struct stat status{};
  if (::stat(file.c_str(), &status) != 0) {
    return nullptr;
  }
  // An installer may keep a file's old time of modification. Linking to one changes the other time.
  const Nanos changed = since_epoch(status.st_nlink > 1 ? status.st_mtim : status.st_ctim);
  const auto turn = std::ranges::lower_bound(turns_, changed, {}, &Turn::end);
  return changed > start_ && turn != turns_.end() ? &*turn : nullptr;
}

bool SideWatch::is_shared(const Path& file) const {
  const auto [entry, is_new] = shared_folders_.try_emplace(file.parent_path());
  if (is_new) {
    const std::optional<Side> owner = trees_->owner(file);
    const Path temporary = std::filesystem::weakly_canonical(sides_.head.log.scratch() / "..");
    entry->second = !owner || is_installed(entry->first, trees_->root(*owner)) ||
                    (trees_->owner(temporary) == owner && temporary != trees_->root(*owner) &&
                     lies_within(file, temporary));
  }
  return entry->second;
}

std::optional<Problem> SideWatch::examine(const Path& file) {
  const Turn& turn = turns_.back();
  if (!is_shared(file)) {
    const bool is_own = trees_->root(trees_->owner(file).value()) == trees_->root(turn.side);
    return is_own ? std::nullopt : trespass(file);
  }
  const Turn* writer = writer_of(file);
  if (writer == &turn) {
    note_written(file);
  }
  // A setup may well read what it is about to replace.
  if (turn.is_setup || (writer != nullptr && writer->side == turn.side) || is_editable_link(file)) {
    return std::nullopt;
  }
  const auto& wrote = sides_[turn.side].wrote;
  const auto own = wrote.find(file);
  if (own != wrote.end() && own->second == digest_of(file)) {
    return std::nullopt;
  }
  if (writer != nullptr && (own != wrote.end() || is_built_for_one_side(file, *writer))) {
    return Problem{
        fmt::format("the {} used {}, which the {} had written: both build to one place",
                    k_side_names.of(turn.side), file.string(), k_side_names.of(writer->side)),
        k_build_apart};
  }
  return made_from_other_tree(file, writer != nullptr);
}

void SideWatch::note_written(const Path& file) {
  const Turn& turn = turns_.back();
  const bool is_link = is_editable_link(file);
  if (!is_link && !is_code(file)) {
    return;
  }
  const std::size_t digest = sides_[turn.side].wrote[file] = digest_of(file);
  if (!turn.is_setup && !is_cached(file)) {
    built_in_a_run_ = file;
  }
  if (turn.side == Side::base && turn.is_setup && trees_->owner(file) != Side::base &&
      !is_cached(file)) {
    const auto heads = sides_.head.wrote.find(file);
    base_replaced_install_ |= heads == sides_.head.wrote.end() || heads->second != digest;
  }
}

std::optional<Problem> SideWatch::trespass(const Path& file) const {
  const Turn& turn = turns_.back();
  const Path relative = trees_->relative(file);
  const Path twin = trees_->twin(file);
  const std::string use = fmt::format("the {} used the {}'s {}", k_side_names.of(turn.side),
                                      k_side_names.of(opposite(turn.side)), relative.string());
  std::error_code ignored;
  if (std::filesystem::exists(twin, ignored) && std::filesystem::canonical(twin, ignored) != file) {
    const Turn* writer = writer_of(file);
    const bool is_output = (writer != nullptr && writer->side == turn.side) || is_cached(relative);
    if ((is_output && !is_code(file)) || !contents_differ(file, twin)) {
      return std::nullopt;
    }
    return Problem{use + ", and its own differs",
                   "reach that file by a path relative to 'cwd', in the suite and in the program"};
  }
  if (!is_code(file) || is_cached(relative) || is_in_tool_folder(relative) ||
      is_version_module(file) || trees_->is_in_unchanged_repository(file)) {
    return std::nullopt;
  }
  return Problem{use + ", and has none of its own",
                 "have 'setup' build it in each tree, and reach it by a relative path; a tool that "
                 "both sides are to share belongs outside the tree, or in a hidden folder"};
}

bool SideWatch::is_built_for_one_side(const Path& file, const Turn& writer) const {
  if (is_cached(file) || !is_code(file)) {
    return false;
  }
  // The head's setup came first, and was to leave all that the head needs.
  if (writer.side == Side::base && writer.is_setup) {
    return true;
  }
  // A build that finds the other side's result up to date never reads its own sources.
  const std::set<Path>& used = sides_[opposite(writer.side)].used;
  return std::ranges::any_of(
             writer.changes_read,
             [&](const Path& read) { return !used.contains(trees_->twin(read)); }) &&
         !is_installed(file, "/");
}

std::optional<Problem> SideWatch::made_from_other_tree(const Path& file, bool is_fresh) const {
  const Side side = turns_.back().side;
  const auto problem = [&](std::string_view origin) {
    return Problem{
        fmt::format("the {} used {}, which {}", k_side_names.of(side), file.string(), origin),
        k_build_apart};
  };
  const std::string_view other = k_side_names.of(opposite(side));
  for (const Path& original : trees_->originals_of(file, opposite(side))) {
    // A project may hold a copy of a library that is also installed.
    if ((is_fresh || original.filename() == file.filename()) &&
        !sides_[side].ran.contains(trees_->twin(original))) {
      return problem(
          fmt::format("is a copy of the {}'s {}", other, trees_->relative(original).string()));
    }
  }
  if (const std::optional<Path> named = built_from(file)) {
    std::error_code ignored;
    const Path sources = std::filesystem::canonical(*named, ignored);
    if (trees_->owner(sources) == opposite(side) && trees_->is_changed(sources)) {
      return problem(fmt::format("was built from the {}'s tree", other));
    }
  }
  return std::nullopt;
}

std::optional<Problem> SideWatch::unseen_trespass(const std::vector<Path>& named) const {
  const Side side = turns_.back().side;
  const auto is_own = [&](const auto& entry) { return trees_->owner(entry.first) == side; };
  if (std::ranges::any_of(sides_[side].ran, is_own)) {
    return std::nullopt;
  }
  for (const Path& path : named) {
    std::error_code ignored;
    const Path folder = std::filesystem::canonical(path, ignored);
    if (trees_->owner(folder) == opposite(side) && trees_->is_changed(folder)) {
      return Problem{
          fmt::format("the {}'s command names {} in the {}'s tree, and used no file of "
                      "its own",
                      k_side_names.of(side), path.string(), k_side_names.of(opposite(side))),
          "write a relative path, or in a shell command, $PWD without braces"};
    }
  }
  return std::nullopt;
}

}  // namespace perfgate

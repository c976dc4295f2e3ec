#include "framework/runner/nodes/run_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <random>

namespace perfgate {
namespace {

constexpr EnumNames<RunFolder::Step, 4> k_step_endings{{".arrived", ".ready", ".failed", ".done"}};
constexpr EnumNames<RunFolder::Word, 3> k_words{{"go", "end", "over"}};
constexpr const char* k_beat_ending = ".beat";
constexpr const char* k_pulse_file = "pulse";

}  // namespace

Path RunFolder::file(std::string_view id, Step step) const {
  return path_ / fmt::format("{}{}", id, k_step_endings.of(step));
}

void RunFolder::put(const Path& file, std::string_view bytes) {
  // An AtomicFile would make the folder again after the gate has removed it.
  const Path draft = file.string() + "-draft";
  {
    const Descriptor out = open_file(draft, O_WRONLY | O_CREAT | O_TRUNC);
    // The reader may be another user, whatever our umask.
    ::fchmod(out.get(), 0644);
    write_all(out, bytes, file);
  }
  if (::rename(draft.c_str(), file.c_str()) != 0) {
    throw file_error(file, "write", errno);
  }
}

std::map<std::string, RunFolder::Progress> RunFolder::parts() const {
  std::map<std::string, Progress> parts;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(path_, error), end; entry != end;
       entry.increment(error)) {
    const std::string ending = entry->path().extension();
    if (const std::optional<Step> step = k_step_endings.find(ending)) {
      Step& furthest = parts[entry->path().stem()].step;
      furthest = std::max(furthest, *step);
    } else if (ending.starts_with(k_beat_ending)) {
      parts[entry->path().stem()].beat = ending;
    }
  }
  return parts;
}

void RunFolder::beat(std::string_view id, long count) const {
  const auto name = [&](long number) {
    return path_ / fmt::format("{}{}{}", id, k_beat_ending, number);
  };
  if (::rename(name(count - 1).c_str(), name(count).c_str()) != 0) {
    const std::ofstream first(name(count));
  }
}

void RunFolder::say(Word word, long beat) const {
  put(path_ / k_pulse_file, fmt::format("{} {}\n", k_words.of(word), beat));
}

std::optional<RunFolder::Pulse> RunFolder::listen() const {
  // NFS may answer a stat from its cache, but asks the server when a file is opened.
  std::string word;
  std::string beat;
  std::ifstream(path_ / k_pulse_file) >> word >> beat;
  if (const std::optional<Word> known = k_words.find(word)) {
    return Pulse{*known, beat};
  }
  // A pulse that was replaced while we opened it is stale too, but the order is never replaced.
  const Descriptor order(::open(order_file().c_str(), O_RDONLY | O_CLOEXEC));
  const bool is_gone = order.get() < 0 && (errno == ENOENT || errno == ESTALE);
  return is_gone ? std::optional(Pulse{}) : std::nullopt;
}

std::string unique_id() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random());
}

}  // namespace perfgate

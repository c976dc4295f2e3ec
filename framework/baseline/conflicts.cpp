#include "framework/baseline/conflicts.hpp"

#include <fmt/format.h>

#include <tuple>

#include "framework/formats/measurement_json.hpp"
#include "framework/system/atomic_file.hpp"
#include "framework/system/conflicts.hpp"
#include "framework/system/file_pattern.hpp"

namespace perfgate {
namespace {

struct KeptSide {
  Path file;
  std::string text;
  std::string phrase;
};

KeptSide resolve(const Path& file) {
  const auto [ours, theirs] = sides_of_conflict(file);
  try {
    const Measurement our_run = parse_baseline(ours, file);
    const Measurement their_run = parse_baseline(theirs, file);
    const bool ours_is_later = std::tie(our_run.date, our_run.millisecond) >=
                               std::tie(their_run.date, their_run.millisecond);
    const Measurement& kept = ours_is_later ? our_run : their_run;
    return {file, ours_is_later ? ours : theirs,
            fmt::format("{}: kept the baseline of {}{}", file.string(), kept.date,
                        kept.reason.empty() ? "" : " (" + kept.reason + ")")};
  } catch (const NewerFormat&) {
    throw;
  } catch (const Error& error) {
    throw Error(file.string(), "a side of its conflict cannot be read: " + error.cause(),
                "replace it with 'perfgate bless SUITE'");
  }
}

}  // namespace

std::vector<std::string> resolve_conflicts(const Path& folder) {
  std::vector<KeptSide> sides;
  for (const Path& file : matching_files(folder, "*/*/*.json")) {
    if (has_merge_conflict(read_file(file))) {
      sides.push_back(resolve(file));
    }
  }
  std::vector<std::string> phrases;
  for (const auto& [file, text, phrase] : sides) {
    write_file(file, text);
    phrases.push_back(phrase);
  }
  return phrases;
}

}  // namespace perfgate

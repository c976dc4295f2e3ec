// fuzzer TARGET [LIBFUZZER FLAGS...] [FOLDER | FILE...]
//
// Without a target it lists them. Given files, it runs just those. Otherwise it starts from the
// target's seeds, and keeps the inputs that it finds useful in FOLDER if there is one.

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "framework/model/problem.hpp"
#include "framework/system/atomic_file.hpp"
#include "framework/system/file_pattern.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/support/files.hpp"

namespace perfgate::fuzz {
namespace {

Target chosen;

Target choose(std::string_view name) {
  std::string names;
  for (const auto& group : {document_targets(), trace_targets(), text_targets()}) {
    for (const Target& target : group) {
      if (target.name == name) {
        return target;
      }
      names += fmt::format("{}\n", target.name);
    }
  }
  if (name.empty()) {
    fmt::print("{}", names);
    std::exit(0);
  }
  fmt::print(stderr, "fuzzer: there is no target '{}'; these are:\n{}", name, names);
  std::exit(2);
}

/// A seed that is refused leads nowhere, so its Error is left to end the program.
std::string folder_of_seeds(const Target& target) {
  static const TemporaryFolder folder;
  int count = 0;
  for (const std::string& seed : target.seeds()) {
    target.run(seed);
    write_file(folder.path() / std::to_string(++count), seed);
  }
  require(count > 0, "a target has seeds");
  return folder.path();
}

/// Takes the target's name out of `words`, and adds its seeds.
std::vector<char*> prepare(std::vector<char*> words) {
  chosen = choose(words.size() > 1 ? words[1] : "");
  words.erase(words.begin() + 1);
  const auto is_file = [](const char* word) { return std::filesystem::is_regular_file(word); };
  if (std::none_of(words.begin() + 1, words.end(), is_file)) {
    static std::string seeds = folder_of_seeds(chosen);
    words.push_back(seeds.data());
  }
  return words;
}

}  // namespace

std::vector<std::string> source_files(const std::string& pattern) {
  std::vector<std::string> contents;
  std::ranges::transform(matching_files(test::source_file(""), pattern),
                         std::back_inserter(contents), read_file);
  return contents;
}

void require(bool holds, const char* property) {
  if (!holds) {
    throw std::logic_error(fmt::format("it does not hold that {}", property));
  }
}

// NOLINTBEGIN(readability-identifier-naming)

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  static std::vector<char*> words = prepare({*argv, *argv + *argc});
  *argc = static_cast<int>(words.size());
  *argv = words.data();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    chosen.run({reinterpret_cast<const char*>(data), size});
  } catch (const Error& error) {
    require(!error.cause().empty(), "a refusal has a cause");
  } catch (const InvalidRun& invalid) {
    require(!invalid.problem().cause.empty(), "an invalid run has a cause");
  }
  return 0;
}

// NOLINTEND(readability-identifier-naming)

}  // namespace perfgate::fuzz

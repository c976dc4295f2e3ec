#include "framework/model/site.hpp"

#include <fmt/format.h>

namespace perfgate {

std::string place_of(const SourceLine& line) {
  if (line.file.empty()) {
    return line.function;
  }
  return line.line > 0 ? fmt::format("{}:{}", line.file, line.line) : line.file;
}

std::string sentence_on(const Site& site) {
  return fmt::format("{}{} {}.", place_of(site),
                     site.in_diff.value_or(false) ? ", changed here," : "", site.summary);
}

}  // namespace perfgate

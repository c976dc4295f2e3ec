#pragma once

#include <string>
#include <string_view>

#include "framework/model/trace.hpp"
#include "framework/system/files.hpp"

namespace perfgate {

/// What an importer may look at to tell whether a file is of its kind. Never the file's name.
struct Candidate {
  Path path;
  /// The first 256 KiB that `Input` gives.
  std::string head;
};

/// One kind of file that can stand for a run.
struct Importer {
  std::string_view name;
  /// One line for `perfgate list`.
  std::string_view summary;
  bool (*recognises)(const Candidate&);
  /// Gives a finished Trace whose `captured` says what the file could have held. Throws an Error
  /// without a place, to which the caller adds the file, or with the file and a line.
  Trace (*read)(const Path&);
};

}  // namespace perfgate

#pragma once

#include <span>
#include <string_view>

#include "framework/model/trace.hpp"
#include "framework/system/atomic_file.hpp"
#include "framework/system/files.hpp"

namespace perfgate {

/// A form in which a trace is handed to other tools.
struct Exporter {
  /// The value of `--format`.
  std::string_view name;
  /// One line for `perfgate list`.
  std::string_view summary;
  /// Writes the contents; the caller commits them.
  void (*write)(const Trace&, AtomicFile&);
};

/// Every such form.
std::span<const Exporter> all_exporters();

/// Replaces `path` with the export, gzipped if its name ends in ".gz". Throws an Error on failure.
void save_export(const Exporter& exporter, const Trace& trace, const Path& path);

}  // namespace perfgate

#pragma once

#include <optional>

#include "framework/model/summaries.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// Nothing if the window waited for no DataLoader.
std::optional<LoaderSummary> summarise_loader(const TraceView& window);

}  // namespace perfgate

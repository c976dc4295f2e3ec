#pragma once

#include "framework/baseline/store.hpp"
#include "framework/history/survey.hpp"
#include "framework/pipeline/history/location.hpp"
#include "framework/pipeline/selection.hpp"

namespace perfgate {

/// The selected workloads through the main branch's commits, beside their baselines in `store`.
/// Throws an Error if none of those commits has a record.
Survey survey_history(const HistoryLocation& location, const Selection& selection,
                      const BaselineStore& store, history::Kernels kernels,
                      const history::OnDamage& on_damage);

}  // namespace perfgate

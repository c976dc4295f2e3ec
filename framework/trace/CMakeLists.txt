perfgate_library(trace
  SOURCES data_loaders.cpp each_range.cpp hook_notes.cpp idle_attribution.cpp illustrate.cpp
          occurrences.cpp phases.cpp range_index.cpp steps.cpp test_cases.cpp timeline_excerpt.cpp
          tallied_ranges.cpp totals.cpp trace_view.cpp unmatched_scopes.cpp validity.cpp
          without_pauses.cpp without_tuning.cpp work_by_launch.cpp steps/launch_sequence.cpp steps/launch_steps.cpp
          steps/optimizer_steps.cpp steps/range_steps.cpp steps/rhythm.cpp steps/steps.cpp
          steps/warm_up.cpp
  USES kernels)

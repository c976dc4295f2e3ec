perfgate_library(trace
  SOURCES data_loaders.cpp each_range.cpp idle_attribution.cpp illustrate.cpp
          occurrences.cpp phases.cpp
          range_index.cpp steps.cpp timeline_excerpt.cpp totals.cpp trace_view.cpp
          unmatched_scopes.cpp validity.cpp
          hook_notes.cpp test_cases.cpp without_tuning.cpp work_by_launch.cpp
  USES kernels)

perfgate_library(trace
  SOURCES idle_attribution.cpp phases.cpp pytorch_marks.cpp steps.cpp timeline_excerpt.cpp
          totals.cpp trace_view.cpp unmatched_scopes.cpp validity.cpp
  USES kernels)

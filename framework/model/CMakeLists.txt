perfgate_library(model
  SOURCES budget.cpp contexts.cpp cupti_codes.cpp device_sample.cpp environment.cpp huge_pages.cpp
          intervals.cpp masking.cpp measurement.cpp report.cpp seat.cpp shape_text.cpp site.cpp
          step_marker.cpp subject.cpp trace.cpp window.cpp
  USES stats system wire)

perfgate_library(model
  SOURCES budget.cpp contexts.cpp cupti_codes.cpp device_sample.cpp environment.cpp huge_pages.cpp
          intervals.cpp masking.cpp report.cpp run.cpp summaries.cpp trace.cpp window.cpp
  USES system wire)

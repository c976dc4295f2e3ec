perfgate_library(model
  SOURCES budget.cpp cupti_codes.cpp device_sample.cpp environment.cpp intervals.cpp report.cpp room.cpp
          run.cpp summaries.cpp trace.cpp window.cpp
          masking.cpp
  USES base wire)

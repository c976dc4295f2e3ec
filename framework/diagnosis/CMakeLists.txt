perfgate_library(diagnosis
  SOURCES alarms.cpp bottleneck.cpp delta.cpp diagnose.cpp evidence.cpp host_samples.cpp
          kernel_groups.cpp pause.cpp phrases.cpp shares.cpp weigh.cpp
          sites/deeds.cpp sites/growth.cpp sites/sites.cpp
  PLUGINS rules
  USES compare sampling)

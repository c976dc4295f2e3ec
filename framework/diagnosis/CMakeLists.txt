perfgate_library(diagnosis
  SOURCES alarms.cpp bottleneck.cpp delta.cpp diagnose.cpp evidence.cpp phrases.cpp weigh.cpp
          sites/deeds.cpp sites/growth.cpp sites/sites.cpp
  PLUGINS rules
  USES compare sampling)

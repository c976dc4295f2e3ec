perfgate_library(diagnosis
  SOURCES alarms.cpp bottleneck.cpp delta.cpp diagnose.cpp evidence.cpp phrases.cpp weigh.cpp
  PLUGINS rules
  USES compare sampling)

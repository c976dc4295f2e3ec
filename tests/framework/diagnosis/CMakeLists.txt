perfgate_test(diagnosis
  SOURCES bottleneck_test.cpp program.cpp rules_test.cpp
  USES diagnosis formats gate)

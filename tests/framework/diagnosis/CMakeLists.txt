perfgate_test(diagnosis
  SOURCES bottleneck_test.cpp field_rules_test.cpp program.cpp rules_test.cpp shares_test.cpp
  USES diagnosis formats gate)

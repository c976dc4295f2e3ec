perfgate_library(wire SOURCES span_kind.cpp counter_plan.cpp)

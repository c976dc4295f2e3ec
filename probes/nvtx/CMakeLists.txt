perfgate_library(nvtx SOURCES handlers.cpp USES counter_choice cues spool PRIVATE deps::nvtx)

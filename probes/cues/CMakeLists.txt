perfgate_library(cues SOURCES cues.cpp USES spool)

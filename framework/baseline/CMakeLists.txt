perfgate_library(baseline SOURCES conflicts.cpp namesakes.cpp store.cpp USES formats suite)

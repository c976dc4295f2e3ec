perfgate_library(baseline SOURCES namesakes.cpp store.cpp USES formats suite)

perfgate_library(import_chrome
  SOURCES event.cpp header.cpp invalid_json.cpp jax.cpp launches.cpp merged_ranks.cpp pytorch.cpp
          rank_header.cpp timeline.cpp xla_events.cpp
  USES formats import_common)

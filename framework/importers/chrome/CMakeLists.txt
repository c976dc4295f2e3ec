perfgate_library(import_chrome
  SOURCES decimal.cpp event.cpp header.cpp json_reader.cpp launches.cpp merged_ranks.cpp
          pytorch.cpp rank_header.cpp timeline.cpp
  USES formats import_common)

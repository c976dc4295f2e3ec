perfgate_library(import_chrome
  SOURCES event.cpp header.cpp json_reader.cpp json_text.cpp launches.cpp merged_ranks.cpp
          pytorch.cpp timeline.cpp
  USES formats import_common
  PRIVATE deps::rapidjson)

perfgate_library(history
  SOURCES branch.cpp causes.cpp creep.cpp history.cpp kernel_trends.cpp level.cpp mainline.cpp
          pooling.cpp record.cpp shelf.cpp survey.cpp track.cpp trend.cpp
  USES diagnosis formats gate reporters)

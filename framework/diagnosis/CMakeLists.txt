perfgate_library(diagnosis
  SOURCES alarms.cpp bottleneck.cpp delta.cpp diagnose.cpp evidence.cpp phrases.cpp rule.cpp
          weigh.cpp rules/added_sync.cpp rules/allocation_churn.cpp rules/data_loading_stall.cpp
          rules/environment_changed.cpp rules/extra_copy.cpp rules/host_slowdown.cpp
          rules/implausible_gain.cpp rules/kernel_swap.cpp rules/lost_graph.cpp
          rules/lost_overlap.cpp rules/memory_growth.cpp rules/more_launches.cpp
          rules/pageable_copy.cpp rules/slower_kernel.cpp rules/unexplained.cpp
  USES compare sampling)

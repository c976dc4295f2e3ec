perfgate_library(origins
  SOURCES changes.cpp costs.cpp line_digests.cpp line_pairs.cpp modules.cpp origin_diff.cpp
          source_stacks.cpp source_tree.cpp stack_trees.cpp summary.cpp
  USES trace)

perfgate_library(pipeline
  SOURCES base_terms.cpp bless.cpp collector.cpp diff.cpp explained_kernels.cpp folder_wait.cpp
          gate_run.cpp init.cpp lineage.cpp measuring_loop.cpp output_folder.cpp own_results.cpp
          noise_in_turns.cpp pace.cpp profile.cpp repository_paths.cpp paired/settlement.cpp
          selection.cpp stored_gate.cpp paired/base_tree.cpp paired/file_kinds.cpp
          paired/own_files.cpp paired/paired_gate.cpp paired/side_watch.cpp paired/tree_pair.cpp
          paired/watched_source.cpp shards/merge.cpp shards/merged_logs.cpp shards/shards.cpp
          baseline_age.cpp changed_files.cpp bisect/bisect.cpp bisect/checkouts.cpp bisect/search.cpp
          history/against_main.cpp history/main_branch.cpp history/show.cpp history/upkeep.cpp
  USES baseline diagnosis gate history reporters runner suite)
add_dependencies(perfgate_pipeline perfgate_files)

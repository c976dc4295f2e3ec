perfgate_library(pipeline
  SOURCES base_terms.cpp base_tree.cpp bless.cpp counter_requests.cpp diff.cpp folder_turn.cpp
          gate_run.cpp init.cpp measure.cpp merge.cpp merged_logs.cpp output_folder.cpp
          paired_gate.cpp profile.cpp selection.cpp shards.cpp stored_gate.cpp
          own_results.cpp
          file_kinds.cpp lineage.cpp own_files.cpp side_watch.cpp tree_pair.cpp
  USES baseline diagnosis gate reporters runner suite)
add_dependencies(perfgate_pipeline perfgate_files)

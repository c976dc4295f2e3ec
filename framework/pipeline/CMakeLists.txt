perfgate_library(pipeline
  SOURCES base_terms.cpp base_tree.cpp bless.cpp counter_requests.cpp diff.cpp folder_turn.cpp
          gate_run.cpp init.cpp measure.cpp merge.cpp merged_logs.cpp output_folder.cpp
          paired_gate.cpp profile.cpp selection.cpp shards.cpp stored_gate.cpp
          own_results.cpp
  USES baseline diagnosis gate reporters runner suite)

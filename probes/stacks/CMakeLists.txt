perfgate_library(stacks
  SOURCES autograd.cpp line_table.cpp modules.cpp native_frames.cpp own_thread.cpp python_code.cpp
          python_frames.cpp pytorch.cpp safe_read.cpp sampler.cpp stack_tree.cpp thread_status.cpp
  USES spool
  PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

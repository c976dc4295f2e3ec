# The system's Python is the one that ci/setup gives PyYAML.
find_program(PERFGATE_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)

foreach(case PullRequest MergeQueue Paths Forks Shards Enterprise Blessing History Setup GitLab)
  add_test(NAME Action.${case}
           COMMAND "${PERFGATE_SYSTEM_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/action_test.py" ${case})
  set_tests_properties(Action.${case} PROPERTIES
                       LABELS program ENVIRONMENT "PERFGATE=$<TARGET_FILE:perfgate>")
endforeach()

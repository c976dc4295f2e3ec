# The system's Python is the one that ci/setup gives PyYAML.
find_program(PERFGATE_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)

function(action_test file)
  foreach(case IN LISTS ARGN)
    add_test(NAME Action.${case}
             COMMAND "${PERFGATE_SYSTEM_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${file}" ${case})
    set_tests_properties(Action.${case} PROPERTIES
                         LABELS program ENVIRONMENT "PERFGATE=$<TARGET_FILE:perfgate>")
  endforeach()
endfunction()

action_test(github_test.py
            PullRequest MergeQueue Paths Forks Shards Enterprise Blessing History Setup)
action_test(gitlab_test.py GitLab)

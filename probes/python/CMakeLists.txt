set(modules
    sitecustomize.py
    _perfgate_benchmarks.py
    _perfgate_call_names.py
    _perfgate_compilers.py
    _perfgate_do_bench.py
    _perfgate_exit.py
    _perfgate_files.py
    _perfgate_imports.py
    _perfgate_interpreter.py
    _perfgate_jax_memory.py
    _perfgate_layout.py
    _perfgate_modules.py
    _perfgate_pauses.py
    _perfgate_pytest.py
    _perfgate_pytorch.py
    _perfgate_ranges.py
    _perfgate_settings.py
    _perfgate_stacks.py
    _perfgate_torch_memory.py
    _perfgate_trees.py
    _perfgate_versions.py)
foreach(module ${modules})
  configure_file(${module} "${PROJECT_BINARY_DIR}/${PERFGATE_PRIVATE_DIR}/python/${module}" COPYONLY)
  install(FILES ${module} DESTINATION ${PERFGATE_PRIVATE_DIR}/python COMPONENT runtime)
endforeach()

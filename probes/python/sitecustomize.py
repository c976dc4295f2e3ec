"""Starts perfgate's hook, then gives way to the program's own sitecustomize, if it has one.

Every Python that the workload starts runs this file, so it keeps to syntax that all can read.
"""

import os
import sys

folder = os.path.dirname(os.path.abspath(__file__))
if sys.hexversion >= 0x03080000 and os.environ.get("PERFGATE_PYTHON_HOOK") != "0":
    parts = ["_perfgate_imports", "_perfgate_interpreter", "_perfgate_exit", "_perfgate_trees"]
    if "PERFGATE_TRACE_STACKS" in os.environ:
        parts.append("_perfgate_stacks")
    for part in parts:
        try:
            # A run has the parts that it needs beside this file, and may have two such folders.
            if os.path.exists(os.path.join(folder, part + ".py")):
                __import__(part).install()
        except Exception:
            pass

sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != folder]
sys.path_importer_cache.pop(folder, None)
# Python 2 clears a module that nothing refers to.
this_module = sys.modules.pop("sitecustomize")
# If there is no other, site expects this ImportError and says nothing.
__import__("sitecustomize")

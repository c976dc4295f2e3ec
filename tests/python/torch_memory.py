"""Reports as PyTorch's CUDA allocator does, and has the profiler collect the CPU allocator's."""

import ctypes

import torch

REPORTER = "_ZN3c1027reportMemoryUsageToProfilerEPvlmmNS_6DeviceE"
CUDA = 1

# As the dynamic loader would look for it.
report = getattr(ctypes.CDLL(None), REPORTER, None) or ctypes.CDLL(torch._C.__file__)[REPORTER]
report.argtypes = ctypes.c_void_p, ctypes.c_int64, ctypes.c_size_t, ctypes.c_size_t, ctypes.c_uint16
for allocated in 5 << 30, 1000:
    report(None, 0, allocated, 8 << 30, CUDA | 2 << 8)

with torch.profiler.profile(profile_memory=True) as profile:
    kept = torch.ones(1000)
print(max(event.cpu_memory_usage for event in profile.events()))

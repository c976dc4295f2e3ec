"""Launches kernels on the stand-in for CUDA's driver, without the GIL, as PyTorch does."""

import ctypes

driver = ctypes.CDLL("libcuda.so.1")


def start() -> None:
    driver.cuInit(0)
    driver.cuDevicePrimaryCtxRetain(ctypes.byref(ctypes.c_void_p()), 0)


def launch() -> None:
    driver.cuLaunchKernel(None, 1, 1, 1, 1, 1, 1, 0, None, None, None)

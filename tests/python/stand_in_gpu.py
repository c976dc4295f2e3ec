"""Launches kernels of any length on the stand-in for CUDA's driver."""

import ctypes

cuda = ctypes.CDLL("libcuda.so.1")
handle = ctypes.c_void_p()
cuda.cuInit(0)
cuda.cuDevicePrimaryCtxRetain(ctypes.byref(handle), 0)
cuda.cuCtxSetCurrent(handle)
synchronize = cuda.cuCtxSynchronize


def launch(microseconds):
    length = ctypes.c_uint64(1000 * microseconds)
    arguments = (ctypes.c_void_p * 1)(ctypes.addressof(length))
    cuda.cuLaunchKernel(None, 1, 1, 1, 1, 1, 1, 0, None, arguments, None)

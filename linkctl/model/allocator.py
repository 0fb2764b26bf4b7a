"""Handing freed memory back to the system. Left alone, the allocators add a quarter to a large run."""

import ctypes
import platform

import pyarrow as pa

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3


def release_memory() -> None:
    pa.default_memory_pool().release_unused()
    if _GLIBC:
        _GLIBC.malloc_trim(0)


def release_arrays_at_once() -> None:
    """From now on. glibc otherwise keeps arrays of up to 32 MB for the thread that freed them."""
    if _GLIBC:
        _GLIBC.mallopt(M_MMAP_THRESHOLD, 4 * 2**20)
        _GLIBC.mallopt(M_TRIM_THRESHOLD, 16 * 2**20)

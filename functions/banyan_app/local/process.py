"""Defaults of the operating system that suit a short command, and not a server."""

import ctypes
import platform
import resource

# The most that macOS grants.
_OPEN_FILES = 10_240
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_LARGE_BLOCK = 4 * 1024 * 1024


def allow_many_sockets() -> None:
    """A shell starts programs with room for 1,024 open files, or 256 on macOS, and each socket is one."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 < soft < _OPEN_FILES:
        allowed = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))


def give_large_blocks_back() -> None:
    """Left alone, glibc keeps a freed block for each thread: a password hash's 19 MB, many times over."""
    if platform.libc_ver()[0] == "glibc":
        for threshold in (_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD):
            ctypes.CDLL(None).mallopt(threshold, _LARGE_BLOCK)

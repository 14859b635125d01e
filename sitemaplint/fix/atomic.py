"""Writes a file so that a kill or a full disk leaves the old one whole."""

import errno
import os
import stat
from contextlib import suppress

from sitemaplint.model.errors import SitemaplintError

_CHANGED = "it changed while it was being fixed"


def is_stream(path: str) -> bool:
    """Whether it is a device, a pipe, or the file that our own output goes to."""
    is_special = os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))
    return is_special or _descriptor(path) is not None


def _descriptor(path: str) -> int | None:
    for descriptor in (1, 2):
        with suppress(OSError):
            status = os.stat(path)  # on Windows, every device has the number 0
            if status.st_ino and os.path.samestat(status, os.fstat(descriptor)):
                return descriptor
    return None


def write_atomically(path: str, data: bytes, *, expected: bytes | None = None) -> None:
    """Keeps the mode and owner, writes through a symbolic link, and spares a read-only file.

    A stream is written to, not replaced. A file that no longer holds the `expected` bytes is kept.
    """
    try:
        if expected is None and is_stream(path):
            descriptor = _descriptor(path)  # opening its file again would lose its position
            with open(path if descriptor is None else os.dup(descriptor), "ab") as stream:
                stream.write(data)
        else:
            _replace(os.path.realpath(path), data, expected)
    except OSError as error:
        raise SitemaplintError(f"cannot write {path}: {error.strerror}") from None


def _replace(path: str, data: bytes, expected: bytes | None) -> None:
    stem = os.path.join(os.path.dirname(path), f".sitemaplint-{os.urandom(6).hex()}")
    new, old = f"{stem}.tmp", f"{stem}.old"
    try:
        with open(new, "xb") as file:
            with suppress(FileNotFoundError):
                _copy_permissions(path, new)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if expected is None:
            os.replace(new, path)
            return
        # No rename is conditional. So the old file keeps a second name, where the file system
        # has hard links, and is put back if it was written to at the last moment.
        with suppress(OSError):
            os.link(path, old)
        if not _holds(path, expected):
            raise OSError(errno.EBUSY, _CHANGED)
        os.replace(new, path)
        if os.path.exists(old) and not _holds(old, expected):
            os.replace(old, path)
            raise OSError(errno.EBUSY, _CHANGED)
    finally:
        for name in (new, old):
            with suppress(FileNotFoundError):
                os.unlink(name)


def _copy_permissions(path: str, new: str) -> None:
    status = os.stat(path)
    # A rename asks only the folder for permission, and root may write anything.
    if not (status.st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "it is read-only")
    if hasattr(os, "chown"):
        with suppress(PermissionError):
            os.chown(new, status.st_uid, status.st_gid)
    os.chmod(new, stat.S_IMODE(status.st_mode))


def _holds(path: str, expected: bytes) -> bool:
    try:
        with open(path, "rb") as file:
            is_same = file.read(len(expected) + 1) == expected
            # Another file may have been renamed onto it while we were reading.
            return is_same and os.path.samestat(os.fstat(file.fileno()), os.stat(path))
    except FileNotFoundError:
        return False

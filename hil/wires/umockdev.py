"""The parts of libumockdev that the rig uses. The process must run under `umockdev-wrapper`."""

import ctypes
from collections.abc import Callable
from ctypes import CFUNCTYPE, POINTER, Structure, c_char_p, c_int, c_long, c_size_t, c_ulong, c_void_p
from typing import Any

_umockdev = ctypes.CDLL("libumockdev.so.0")
_gobject = ctypes.CDLL("libgobject-2.0.so.0")


class _IoctlData(Structure):
    _fields_ = (
        ("type", c_void_p),
        ("references", c_int),
        ("private", c_void_p),
        ("data", c_void_p),
        ("length", c_int),
    )


def _function(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
    library = _gobject if name.startswith("g_") else _umockdev
    function: Callable[..., Any] = CFUNCTYPE(result, *arguments)((name, library))
    return function


_Data = POINTER(_IoctlData)
_Handler = CFUNCTYPE(c_int, c_void_p, c_void_p, c_void_p)
_connect = _function("g_signal_connect_data", c_ulong, c_void_p, c_char_p, _Handler, c_void_p, c_void_p, c_int)
_release = _function("g_object_unref", None, c_void_p)
_new_testbed = _function("umockdev_testbed_new", c_void_p)
_root = _function("umockdev_testbed_get_root_dir", c_char_p, c_void_p)
_add = _function("umockdev_testbed_add_from_string", c_int, c_void_p, c_char_p, c_void_p)
_remove = _function("umockdev_testbed_remove_device", None, c_void_p, c_char_p)
_uevent = _function("umockdev_testbed_uevent", None, c_void_p, c_char_p, c_char_p)
_attach = _function("umockdev_testbed_attach_ioctl", c_int, c_void_p, c_char_p, c_void_p, c_void_p)
_new_handler = _function("umockdev_ioctl_base_new", c_void_p)
_request = _function("umockdev_ioctl_client_get_request", c_ulong, c_void_p)
_argument = _function("umockdev_ioctl_client_get_arg", _Data, c_void_p)
_complete = _function("umockdev_ioctl_client_complete", None, c_void_p, c_long, c_int)
_resolve = _function("umockdev_ioctl_data_resolve", _Data, _Data, c_size_t, c_size_t, c_void_p)
_set_pointer = _function("umockdev_ioctl_data_set_ptr", c_int, _Data, c_size_t, _Data)
_release_data = _function("umockdev_ioctl_data_unref", None, _Data)


class Memory:
    """A copy of some of the client's memory. Changes reach the client when its ioctl completes."""

    def __init__(self, data: Any) -> None:
        self._data = data

    def read(self, offset: int, size: int) -> bytes:
        return ctypes.string_at(self._data.contents.data + offset, size)

    def write(self, offset: int, value: bytes) -> None:
        ctypes.memmove(self._data.contents.data + offset, value, len(value))

    def follow(self, offset: int, size: int) -> "Memory":
        """What the pointer at `offset` points to. Release it after use."""
        return Memory(_resolve(self._data, offset, size, None))

    def point(self, offset: int, target: "Memory") -> None:
        _set_pointer(self._data, offset, target._data)

    def release(self) -> None:
        _release_data(self._data)


class Testbed:
    def __init__(self) -> None:
        self._testbed = _new_testbed()
        self._callbacks: list[Any] = []  # the library does not keep them alive
        self.root: str = _root(self._testbed).decode()

    def add(self, record: str, node: str, ioctl: Callable[[int, Memory], int]) -> None:
        """Add a device. `ioctl` gets the request and its argument on the library's thread, and returns an errno."""

        def handle(_base: int, client: int, _data: int) -> bool:
            errno = ioctl(_request(client), Memory(_argument(client)))
            _complete(client, -1 if errno else 0, errno)
            return True

        handler = _new_handler()
        self._callbacks.append(_Handler(handle))
        _connect(handler, b"handle-ioctl", self._callbacks[-1], None, None, 0)
        _attach(self._testbed, node.encode(), handler, None)
        _add(self._testbed, record.encode(), None)

    def remove(self, path: str) -> None:
        _uevent(self._testbed, path.encode(), b"remove")
        _remove(self._testbed, path.encode())

    def close(self) -> None:
        _release(self._testbed)

"""The `[screen]` section of a table's or a pit's config file."""

from ipaddress import ip_address
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from controller.errors import InputError

Text = Annotated[str, Meta(min_length=1, max_length=1000)]


class ScreenSection(Struct, kw_only=True):
    host: Text = "127.0.0.1"
    port: Annotated[int, Meta(ge=0, le=65535)] = 8421
    names: tuple[Text, ...] = ()  # by which browsers reach it, besides localhost and its own addresses
    certificate: Text | None = None
    key: Text | None = None
    staff: Text = "staff.db"

    def resolved(self, base: Path) -> "ScreenSection":
        """Checked, and with its paths taken from the folder `base`."""
        self.check()
        paths = {name: getattr(self, name) for name in ("certificate", "key", "staff")}
        return replace(self, **{name: str(full_path(base, path)) for name, path in paths.items() if path})

    def check(self) -> None:
        if bool(self.certificate) != bool(self.key):
            raise InputError("screen: `certificate` and `key` go together; set both or neither")
        if not self.certificate and not is_loopback(self.host):
            raise InputError(
                f"screen.host: {self.host} is beyond this machine, so the screen needs TLS; set `certificate` and `key`"
            )
        for name in self.names:
            if "/" in name or "*" in name or name.count(":") == 1:
                raise InputError(f'screen.names: expected a name alone, such as "pit.example.com", found "{name}"')


def full_path(base: Path, path: str) -> Path:
    return (base / Path(path).expanduser()).absolute()


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"

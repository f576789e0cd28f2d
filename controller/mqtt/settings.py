"""The `[broker]` section."""

import re
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from controller.pit.settings import full_path, is_loopback

_HOST = re.compile(r"(?:[\w-]{1,63}\.)*[\w-]{1,63}|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*", re.ASCII)
FileName = Annotated[str, Meta(pattern=r"^[^\x00]+\Z", max_length=1000)]


class BrokerSection(Struct):
    """It is logged and journalled, so it names the password's file and never holds the password."""

    host: str
    port: Annotated[int, Meta(ge=1, le=65535)] | None = None
    tls: bool | None = None
    ca: FileName | None = None
    password_file: FileName | None = None

    def __post_init__(self) -> None:
        if not _HOST.fullmatch(self.host):
            raise ValueError(
                f'`host` must be a name or an address alone, such as "pit.example.com", not {self.host[:60]!r}'
            )

    def resolved(self, base: Path) -> "BrokerSection":
        tls = (bool(self.ca) or not is_loopback(self.host)) if self.tls is None else self.tls
        ca, password_file = (name and str(full_path(base, name)) for name in (self.ca, self.password_file))
        return replace(self, port=self.port or (8883 if tls else 1883), tls=tls, ca=ca, password_file=password_file)

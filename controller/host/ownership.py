"""Keeps files usable by the service when an administrator makes them."""

import os
from pathlib import Path


def give_to_folders_owner(path: Path) -> None:
    """A file made with sudo must still belong to the service that owns its folder."""
    if os.geteuid() == 0:
        folder = path.parent.stat()
        os.chown(path, folder.st_uid, folder.st_gid)

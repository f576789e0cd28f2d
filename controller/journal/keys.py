"""The table's Ed25519 key. Keys and signatures are written in hexadecimal."""

import os
from pathlib import Path

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from controller.errors import InputError
from controller.journal.records import Checkpoint
from controller.journal.store import sync_folder


class TableKey:
    def __init__(self, private: Ed25519PrivateKey | None = None) -> None:
        self._private = private or Ed25519PrivateKey.generate()
        self.public = self._private.public_key().public_bytes_raw().hex()

    @classmethod
    def load(cls, path: Path) -> "TableKey":
        try:
            private = serialization.load_pem_private_key(path.read_bytes(), None)
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from error
        except (ValueError, TypeError, UnsupportedAlgorithm):
            private = None
        if not isinstance(private, Ed25519PrivateKey):
            raise InputError(f"{path}: not an Ed25519 private key in PEM form")
        return cls(private)

    @classmethod
    def load_or_make(cls, path: Path) -> "TableKey":
        if not path.exists():
            cls()._save(path)
        return cls.load(path)

    def sign(self, checkpoint: Checkpoint) -> None:
        checkpoint.signature = self._private.sign(checkpoint.message()).hex()

    def _save(self, path: Path) -> None:
        """A power cut leaves a whole key or none."""
        form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        draft = path.with_name(f".{path.name}.new")
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
            file.write(self._private.private_bytes(*form))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
        sync_folder(path)


def key_path(journal: Path) -> Path:
    return journal.with_name(f"{journal.name}.key")


def is_signed(checkpoint: Checkpoint) -> bool:
    """Whether the key that it names did sign it."""
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(checkpoint.key))
        key.verify(bytes.fromhex(checkpoint.signature), checkpoint.message())
    except (InvalidSignature, ValueError):
        return False
    return True

"""Password hashes. Each takes some tens of milliseconds, so keep them off the event loop."""

from unicodedata import normalize

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from controller.errors import InputError

SHORTEST, LONGEST = 8, 200

# Of the Argon2id settings that OWASP rates as equal, the one with least memory: a controller has little to spare.
_HASHER = PasswordHasher(time_cost=5, memory_cost=7 * 1024, parallelism=1)


def hash_password(password: str) -> str:
    if not SHORTEST <= len(password) <= LONGEST:
        raise InputError(f"a password must have {SHORTEST} to {LONGEST} characters")
    return _HASHER.hash(normalize("NFKC", password))


def matches(hashed: str | None, password: str) -> bool:
    if hashed is None:
        _HASHER.hash(password)  # an unknown name takes as long as a wrong password
        return False
    try:
        return _HASHER.verify(hashed, normalize("NFKC", password))
    except (VerificationError, InvalidHashError):
        return False

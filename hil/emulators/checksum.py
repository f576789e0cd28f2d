"""The CRCs that the chip readers use."""

from fastcrc import crc16


def host_crc(data: bytes) -> int:
    return crc16.mcrf4xx(data)


def tag_crc(data: bytes) -> int:
    """ISO 15693's own, which a multiplexer puts on its reply."""
    return crc16.ibm_sdlc(data)

"""Frames as makers publish them and integrators have captured them, and builders that use none of our code."""

H = bytes.fromhex

FEIG_INVENTORY = H("02 00 09 FF B0 01 00 18 43")
FEIG_NEXT_PAGE = H("02 00 09 FF B0 01 80 10 C7")
FEIG_ONE_TAG_STANDARD = H("11 00 B0 00 01 03 00 E0 16 80 FF 08 00 50 24 80 75")
FEIG_ONE_TAG = H("02 00 13 00 B0 00 01 03 D1 E0 04 02 00 00 01 AA 76 B1 94")
FEIG_NO_TAG = H("06 00 B0 01 5C 63")
FEIG_STATUS_83 = H("07 00 B0 83 00 B2 2C")
FEIG_ASK_VERSION = H("02 00 07 FF 65 6E 61")
FEIG_VERSION = H("02 00 0F 00 65 00 03 03 00 44 53 0D 30 74 69")
FEIG_RESET = H("02 00 07 FF 69 02 AB")
FEIG_RESET_DONE = H("02 00 08 00 69 00 B3 57")
FEIG_MUX_1_CHANNEL_3 = H("02 00 12 FF BF 01 00 20 02 1F 02 DD FE 01 03 00 22 2F")

SSI_HOST_ACK = H("04 D0 04 00 FF 28")
SSI_SCANNER_ACK = H("04 D0 00 80 FE AC")
SSI_SCANNER_NAK = H("05 D1 00 80 01 FE A9")
SSI_ASK_REVISION = H("04 A3 04 00 FF 55")
SSI_PACKETS_ON = H("07 C6 04 08 FF EE 01 FD 39")
SSI_RESEND = H("05 D1 04 00 01 FF 25")
SSI_D12 = H("08 F3 00 00 03 44 31 32 FE 5B")
SSI_D12_RESENT = H("08 F3 00 01 03 44 31 32 FE 5A")


def crc(data):
    value = 0xFFFF
    for byte in data:
        value ^= byte
        for _ in range(8):
            value = value >> 1 ^ (0x8408 if value & 1 else 0)
    return value


def feig_reply(command, status, data=b""):
    body = b"\x02" + (8 + len(data)).to_bytes(2) + bytes([0, command, status]) + data
    return body + crc(body).to_bytes(2, "little")


def feig_tags(uids, status=0):
    return feig_reply(0xB0, status, bytes([len(uids)]) + b"".join(b"\x03\x00" + H(uid) for uid in uids))


FEIG_SWITCHED = feig_reply(0xBF, 0, H("00 00 47 0F"))


def metratec(*lines):
    return b"".join(b"%s %04X\r" % (line.encode(), crc(line.encode() + b" ")) for line in lines) + b"\n"


def uid(number):
    return f"E0040150{number:08X}"

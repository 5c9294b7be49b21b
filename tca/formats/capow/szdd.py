"""Unpacks SZDD, the format of Microsoft's COMPRESS.EXE."""

from tca.errors import TcaError

MAGIC = b"SZDD\x88\xf0\x27\x33A"
RING = 4096
HEADER = 14


def unpack(data: bytes, limit: int) -> bytes:
    if not data.startswith(MAGIC) or len(data) < HEADER:
        raise TcaError("the header of this compressed file is damaged")
    length = int.from_bytes(data[10:HEADER], "little")
    if length > limit:
        raise TcaError(f"it would unpack to {length:,} bytes, past the limit of {limit >> 20} MB")
    # The output follows a ring's worth of spaces, so that a copy is a slice from a little way back.
    out = bytearray(b" " * RING)
    at = HEADER
    end = RING + length
    try:
        while len(out) < end:
            control = data[at]
            at = at + 1
            for bit in range(8):
                if len(out) >= end:
                    break
                if control >> bit & 1:
                    out.append(data[at])
                    at += 1
                    continue
                source = data[at] | data[at + 1] >> 4 << 8
                count = data[at + 1] % 16 + 3
                back = (len(out) - 16 - source) % RING or RING
                out += (out[len(out) - back : len(out) - back + count] * count)[:count]
                at += 2
    except IndexError:
        raise TcaError(f"the compressed data is cut short at byte {len(data):,}") from None
    return bytes(out[RING:end])

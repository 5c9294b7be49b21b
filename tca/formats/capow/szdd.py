"""Unpacks SZDD, the format of Microsoft's COMPRESS.EXE, which is a kind of LZSS.

    signature (9 bytes) | last letter of the file's name (1) | unpacked length (4) | groups

A group is a byte of flags and then eight items, one for each flag from the lowest bit. A set flag means that the item
is one literal byte. A clear flag means that it is two bytes, which say to copy earlier output:

    ssssssss SSSScccc       copy cccc + 3 bytes, from position SSSSssssssss of the window

The window is a ring that holds the last 4,096 bytes of output. It starts full of spaces.
"""

from tca.errors import TcaError

MAGIC = b"SZDD\x88\xf0\x27\x33A"
LENGTH_OFFSET = 10
HEADER_BYTES = 14
WINDOW_BYTES = 4096
FIRST_WINDOW_POSITION = WINDOW_BYTES - 16
"""Where in the window the first byte of output goes."""
MIN_COPY_BYTES = 3


def unpack(data: bytes, max_bytes: int) -> bytes:
    if not data.startswith(MAGIC) or len(data) < HEADER_BYTES:
        raise TcaError("the header of this compressed file is damaged")
    length = int.from_bytes(data[LENGTH_OFFSET:HEADER_BYTES], "little")
    if length > max_bytes:
        raise TcaError(f"it would unpack to {length:,} bytes, past the limit of {max_bytes >> 20} MB")
    # In place of a ring, the output follows a window's worth of spaces. A copy is then a slice from a little way back.
    output = bytearray(b" " * WINDOW_BYTES)
    output_end = WINDOW_BYTES + length
    offset = HEADER_BYTES
    try:
        while len(output) < output_end:
            flags = data[offset]
            offset += 1
            for bit in range(8):
                if len(output) >= output_end:
                    break
                is_literal = (flags >> bit) & 1
                if is_literal:
                    output.append(data[offset])
                    offset += 1
                    continue
                source_position = data[offset] | ((data[offset + 1] & 0xF0) << 4)
                count = (data[offset + 1] & 0x0F) + MIN_COPY_BYTES
                offset += 2
                # How far the source is behind the place in the ring that is written next, from 1 to 4,096.
                distance = (FIRST_WINDOW_POSITION + len(output) - source_position) % WINDOW_BYTES or WINDOW_BYTES
                start = len(output) - distance
                # A copy may run on into its own output, and then it repeats what there was.
                output += (output[start : start + count] * count)[:count]
    except IndexError:
        raise TcaError(f"the compressed data is cut short at byte {len(data):,}") from None
    return bytes(output[WINDOW_BYTES:output_end])

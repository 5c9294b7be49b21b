"""One module for each way of showing pixels."""

from tca.terminal.depth import Depth
from tca.terminal.encoder import Encoder
from tca.terminal.encoders.halfblocks import HalfBlocks


def encoder_for(depth: Depth) -> Encoder:
    return HalfBlocks(depth)

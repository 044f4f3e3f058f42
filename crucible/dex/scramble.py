"""SplitMix64, for dice and for Pilots' noise. The masks keep compiled and interpreted equal."""

from typing import Final

from mypy_extensions import u64

MASK: Final[u64] = 0xFFFF_FFFF_FFFF_FFFF
GOLDEN: Final[u64] = 0x9E37_79B9_7F4A_7C15


def scrambled(value: u64) -> u64:
    value = ((value ^ value >> 30) * 0xBF58_476D_1CE4_E5B9) & MASK
    value = ((value ^ value >> 27) * 0x94D0_49BB_1331_11EB) & MASK
    return value ^ value >> 31

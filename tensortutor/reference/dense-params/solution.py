"""Flattening leaves one input for each channel of each pixel. A unit has a weight for every input
and perhaps a bias, and shares none of them, so the count grows with the image's area. A
convolution's count does not depend on the image's size at all.
"""


def dense_param_count(height: int, width: int, channels: int, units: int, bias: bool = True) -> int:
    inputs = height * width * channels
    return (inputs + (1 if bias else 0)) * units

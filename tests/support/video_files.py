"""Reading pictures and videos back."""

import av
import numpy as np
from PIL import Image, ImageSequence


def decode(path):
    """The frames as arrays, and how many seconds they play for."""
    if path.suffix == ".mp4":
        with av.open(str(path)) as file:
            frames = [frame.to_ndarray(format="rgb24") for frame in file.decode(video=0)]
            return frames, file.duration / av.time_base
    with Image.open(path) as image:
        shown = [
            (f.convert("RGB"), f.info.get("duration", 0)) for f in ImageSequence.Iterator(image)
        ]
    return [np.asarray(frame) for frame, _ in shown], sum(delay for _, delay in shown) / 1000


def coloured(frame, colour, tolerance):
    return np.abs(frame.astype(int) - colour).max(axis=2) <= tolerance

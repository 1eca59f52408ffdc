"""Streaming frames to an MP4 file that plays everywhere."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from ..sheet import Pixels

X264 = {"preset": "veryfast", "crf": "23", "bf": "0"}
"""Most of a frame stands still, so deeper searches and B-frames cost much and gain little."""
_BT709 = 1
"""FFmpeg's code for the colours of HD video. Players guess, and differ, if it is not stated."""


def write_mp4(frames: Iterable[Pixels], path: Path, size: tuple[int, int], fps: float) -> None:
    """Both sides of `size` must be even."""
    # An absolute path cannot be mistaken for one of FFmpeg's protocols.
    with av.open(str(path.absolute()), "w", "mp4", options={"movflags": "+faststart"}) as file:
        rate = Fraction(fps).limit_denominator(1001)
        stream = file.add_stream("libx264", rate, dict(X264))
        assert isinstance(stream, av.VideoStream)
        (stream.width, stream.height), stream.pix_fmt = size, "yuv420p"
        codec = stream.codec_context
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        codec.color_range = ColorRange.MPEG
        converter = VideoReformatter()
        for number, pixels in enumerate(frames):
            frame = converter.reformat(
                av.VideoFrame.from_numpy_buffer(pixels, format="rgba"),
                format="yuv420p",
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
            )
            frame.pts = number
            file.mux(stream.encode(frame))
        file.mux(stream.encode(None))

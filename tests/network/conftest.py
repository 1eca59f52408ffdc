import pytest
from network_sketch import Sketch, both_formats


@pytest.fixture(params=both_formats)
def sketch(request, tmp_path):
    return Sketch(tmp_path, request.param)


@pytest.fixture
def pair(sketch):
    """Two 4 m boxes whose centres are 10 m apart, not yet joined."""
    return sketch.box("A", 0, 0).box("B", 10, 0)

"""Charts as plain geometry, which a template writes as SVG.

A report may hold a hundred. Written this way each takes a millisecond and a few kilobytes, and
its text can be searched and is set by the browser, in any script.
"""

from .chart import Chart
from .kinds import histogram_chart, hourly_chart, series_chart
from .scales import Clock

__all__ = ["Chart", "Clock", "histogram_chart", "hourly_chart", "series_chart"]

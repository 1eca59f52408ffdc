"""A moment of a run as a clock and a calendar show it."""

import math

HOUR = 3600
DAY = 24 * HOUR
WEEK = 7 * DAY
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


def clock_text(since_monday: float, weekday: bool) -> str:
    """Such as `08:30:00`, `Sat 08:30:00` or, after the first Sunday, `Week 2 Mon 08:30:00`."""
    # Frame times are sums of fractions, and may fall just short of a whole second.
    days, seconds = divmod(math.floor(since_monday + 1e-6), DAY)
    clock = f"{seconds // HOUR:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    if not weekday:
        return clock
    return f"{f'Week {days // 7 + 1} ' if days >= 7 else ''}{_WEEKDAYS[days % 7]} {clock}"

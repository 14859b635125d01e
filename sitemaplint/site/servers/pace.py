"""How fast one host may be asked. The pace halves under strain, and each good answer raises it."""

import asyncio
import time

_GROWTH = 1.01  # seventy good answers undo one halving
_LEAST_LOAD = 0.005
_TURN = 0.025  # seconds; a load of 1/4 leaves four of these between two requests
_MARGIN = 1.03  # requests do not arrive as evenly as they leave


class Pace:
    def __init__(self, concurrency: int, rate: float | None) -> None:
        self._load = self._full_load = float(concurrency)
        """How many requests may be under way at once. Below one, they are also spaced out."""
        self._least_gap = _MARGIN / rate if rate else 0.0
        self._next_start = 0.0

    @property
    def at_once(self) -> int:
        return int(self._load) or 1

    async def take_turn(self) -> None:
        """Waits until the next request may start."""
        while (seconds := self._next_start - time.monotonic()) > 0:
            await asyncio.sleep(seconds)
        self.hold(max(self._least_gap, _TURN / self._load if self._load < 1 else 0))

    def hold(self, seconds: float) -> None:
        """No request starts for so long."""
        self._next_start = max(self._next_start, time.monotonic() + seconds)

    def speed_up(self) -> None:
        self._load = min(self._load * _GROWTH, self._full_load)

    def slow_down(self, *, is_rate_limit: bool) -> None:
        """A rate limit wants gaps between the requests; a busy server only wants fewer at once."""
        if is_rate_limit:
            self._load = max(min(self._load, 1) / 2, _LEAST_LOAD)
        elif self._load > 1:
            self._load = max(self._load / 2, 1)

"""How fast one host may be asked. It slows down under strain, and speeds up again."""

import asyncio
import time
from collections import deque

_FIRST_CALM, _LONGEST_CALM = 10, 320
_CLOSE_TOGETHER = 5  # good answers between two failures, at most
_WIDEST_FIRST_GAP = 0.25
_WIDEST_GAP = 5.0
_MARGIN = 1.03  # requests do not arrive as evenly as they leave


class Pace:
    def __init__(self, concurrency: int, rate: float | None) -> None:
        self._widest_window = self.window = concurrency
        """How many requests may be under way at once."""
        self._least_gap = self._gap = _MARGIN / rate if rate else 0.0
        """Seconds between the starts of two requests."""
        self._next_start = 0.0
        self._good_times: deque[float] = deque(maxlen=1000)
        self._good_since_change = self._good_since_failure = 0
        self._calm = 0
        """How many good answers it takes before we speed up. Each slowing doubles it."""

    async def wait(self) -> None:
        """Waits until the next request may start."""
        while (seconds := self._next_start - time.monotonic()) > 0:
            await asyncio.sleep(seconds)

    async def take_turn(self) -> None:
        await self.wait()
        self.hold(self._gap)

    def hold(self, seconds: float) -> None:
        """No request starts for so long."""
        self._next_start = max(self._next_start, time.monotonic() + seconds)

    def went_well(self) -> None:
        self._good_times.append(time.monotonic())
        self._good_since_change += 1
        self._good_since_failure += 1
        if self._good_since_change < self._calm:
            return
        if self._gap > self._least_gap:
            self._gap = max(self._least_gap, self._gap * 0.95 if self._gap > 0.001 else 0)
        elif self.window < self._widest_window:
            self.window += 1
            self._good_since_change = 0

    def slow_down(self, started: float, *, is_rate: bool, are_few: bool = False) -> None:
        """Sends fewer requests a second, or fewer at once, after one that began at `started`."""
        is_stray = are_few and self._good_since_failure > _CLOSE_TOGETHER
        self._good_since_failure = 0
        if is_rate and is_stray and self._calm:
            return  # a rate limit soon refuses again, and slowing for each stray failure has no end
        if is_rate:
            served_per_second = sum(at > started - 1 for at in self._good_times)
            measured = min(1.15 / max(served_per_second, 1), _WIDEST_FIRST_GAP)
            self._gap = max(self._least_gap, min(max(measured, self._gap * 1.3), _WIDEST_GAP))
        else:
            self.window = max(1, self.window // 2)
        self._calm = min(2 * self._calm or _FIRST_CALM, _LONGEST_CALM)
        self._good_since_change = 0

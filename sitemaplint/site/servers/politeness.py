"""How fast to ask a host, when to ask again, whose fault a failure is, and when to give up."""

import asyncio
import random
import time
from collections import Counter, deque
from collections.abc import Awaitable, Callable
from secrets import token_hex

from sitemaplint.model.visit import Unchecked, Why
from sitemaplint.site.servers.http import PRIVATE
from sitemaplint.site.servers.server import (
    BOT_WALL,
    MADE_UP_NAME,
    TIMED_OUT,
    Answer,
    Request,
    Take,
    Want,
)
from sitemaplint.urls.origin import origin_of

PAUSES = (0.1, 0.5, 1.0, 2.0, 4.0, 5.0, 7.0)  # seconds between the tries of a failing site
_PATIENCE = 20  # seconds in all, for tries that take long themselves
_LONGEST_WAIT = 60  # that a Retry-After may ask for
_MOST_ROUNDS = 6
_RATE_LIMITS = (429, 503)  # nginx's limit_req answers 503
_FIRST_CALM, _LONGEST_CALM = 10, 320
_CLOSE_TOGETHER = 5  # good answers between two failures, at most
_WIDEST_FIRST_GAP = 0.25
_WIDEST_GAP = 5.0
_MARGIN = 1.03  # requests do not arrive as evenly as they leave


class Pace:
    """How fast one host may be asked. It slows down under strain, and speeds up again."""

    def __init__(self, concurrency: int, rate: float | None) -> None:
        self._widest_window = self.window = concurrency
        """How many requests may be under way at once."""
        self._least_gap = self.gap = _MARGIN / rate if rate else 0.0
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

    def hold(self, seconds: float) -> None:
        """No request starts for so long."""
        self._next_start = max(self._next_start, time.monotonic() + seconds)

    def went_well(self) -> None:
        self._good_times.append(time.monotonic())
        self._good_since_change += 1
        self._good_since_failure += 1
        if self._good_since_change < self._calm:
            return
        if self.gap > self._least_gap:
            self.gap = max(self._least_gap, self.gap * 0.95 if self.gap > 0.001 else 0)
        elif self.window < self._widest_window:
            self.window += 1
            self._good_since_change = 0

    def slow_down(self, started: float, *, is_rate: bool, may_be_stray: bool = False) -> None:
        """Sends fewer requests a second, or fewer at once, after one that began at `started`."""
        is_stray = may_be_stray and self._good_since_failure > _CLOSE_TOGETHER
        self._good_since_failure = 0
        if is_stray and self._calm:
            return  # a rate limit soon refuses again, and slowing for each stray failure has no end
        if is_rate:
            served_per_second = sum(at > started - 1 for at in self._good_times)
            measured = min(1.15 / max(served_per_second, 1), _WIDEST_FIRST_GAP)
            self.gap = max(self._least_gap, min(max(measured, self.gap * 1.3), _WIDEST_GAP))
        else:
            self.window = max(1, self.window // 2)
        self._calm = min(2 * self._calm or _FIRST_CALM, _LONGEST_CALM)
        self._good_since_change = 0


class PoliteHost:
    """Asks one origin, and keeps what we know of its health from one batch to the next."""

    def __init__(
        self, send: Callable[[Request], Awaitable[Answer]], concurrency: int, rate: float | None
    ) -> None:
        self._send, self.pace = send, Pace(concurrency, rate)
        self.given_up: str | None = None
        self.has_broken_pages = False
        """Some kept failing after a pause, so later look-ups do not wait for theirs to pass."""
        self._made_up: Answer | None = None
        """What a made-up URL gets while the site is up."""
        self._served: Request | None = None
        """The last page that answered well, or else the first file."""

    async def ask(self, request: Request) -> Answer:
        await self.pace.wait()
        self.pace.hold(self.pace.gap)
        answer = await self._send(request)
        if self._served and not answer.status and answer.unchecked != PRIVATE:
            answer = answer._replace(may_pass=True)  # its name, proxy and certificate did work
        if answer.status == 429 and answer.retry_after > _LONGEST_WAIT:
            self.give_up(answer)
        elif answer.status == 429:
            self.pace.hold(answer.retry_after or PAUSES[1])
        elif answer.status and not _is_failure(answer):
            self.pace.went_well()
            if request.want is Want.MADE_UP:
                self._made_up = self._made_up or answer
            elif answer.status < 400 and not (request.want.is_file and self._served):
                self._served = request
        return answer

    def give_up(self, answer: Answer) -> None:
        reason = answer.unchecked.reason if answer.unchecked else f"HTTP {answer.status}"
        if not _shuts_us_out(answer):
            reason = f"the site is down: {reason}"
        self.given_up = self.given_up or reason

    async def is_up(self, failed: Request) -> bool | None:
        """Whether a new made-up URL, which no cache holds, is answered as before, or None."""
        if self.given_up:
            return False
        first, served = self._made_up, self._served
        url = first.url if first else f"{origin_of(failed.url).key}/{MADE_UP_NAME}"
        url = url.rstrip("/") + f"-{token_hex(4)}" + ("/" if url.endswith("/") else "")
        answer = await self.ask(Request(url, Want.MADE_UP, failed.may_be_private))
        if self._made_up:
            return answer.status == self._made_up.status and not _is_failure(answer)
        # Some sites fail for every unknown URL, so what has answered before must tell.
        if not served:
            return None
        if _is_failure(await self.ask(served)):
            return False
        return None if served.want.is_file else True  # a plain file outlives the application


class RequestQueue:
    """Asks a host for many URLs, and holds a failure against a page only if the site is up.

    Now and then a failure stops the workers, and is looked into with nothing else under way, so
    that our own load cannot be the cause. At the end, all that failed is asked for again.
    """

    def __init__(self, host: PoliteHost, take: Take) -> None:
        self._host, self._pace, self._take = host, host.pace, take
        self._queue: deque[Request] = deque()
        self._failed: dict[Request, Answer] = {}
        self._recent: list[Request] = []
        """The failures since we last looked into one."""
        self._own: set[Request] = set()
        """The failures after which the site proved to be up."""
        self._counts: Counter[int] = Counter()
        """Failures by status, since the last one that was not the page's own."""
        self._suspect: tuple[Request, Answer, float] | None = None
        """The failure to look into next, and when its request began."""
        self._has_served, self._served_at = False, time.monotonic()

    async def run(self, requests: list[Request]) -> None:
        await self._ask_each(requests)
        await self._retry_failures()
        given_up = self._host.given_up
        for request, answer in self._failed.items():
            if request not in self._own and (given_up or not answer.unchecked):
                reason = given_up or f"the whole site may be failing (HTTP {answer.status})"
                answer = answer._replace(unchecked=Unchecked(Why.REFUSED, reason))
            self._take(request, answer)

    async def _retry_failures(self) -> None:
        """Asks again for all that failed, until none recovers although the site is up."""
        host, failed = self._host, self._failed
        for _ in range(_MOST_ROUNDS):
            # A timeout blames no page, and is too slow to repeat while the site is up.
            again = [r for r in failed if failed[r].unchecked != TIMED_OUT or r not in self._own]
            if not again or host.given_up:
                return
            before = len(failed)
            self._pace.hold(0 if host.has_broken_pages else PAUSES[2])
            await self._ask_each(again)
            if failed and await self._are_own() and len(failed) == before:
                host.has_broken_pages |= not any(request.want.is_file for request in failed)
                return

    async def _are_own(self) -> bool:
        """Whether the failures are the pages' own. Controls sent together show if load is why."""
        request, answer = next(iter(self._failed.items()))
        at_once = min(len(self._failed), self._pace.window)
        results = await asyncio.gather(*(self._host.is_up(request) for _ in range(at_once)))
        if not any(results):
            return not await self._was_down(request, answer)
        if all(results):
            self._own.update(self._failed)
        else:
            self._pace.slow_down(time.monotonic(), is_rate=False)
        return all(results)

    async def _ask_each(self, requests: list[Request]) -> None:
        """A few workers share the list: a task for each URL would cost too much memory."""
        self._queue = deque(requests)
        while self._may_go_on(window := self._pace.window):
            await asyncio.gather(*(self._work(window) for _ in requests[:window]))
            if self._suspect:
                await self._look_into(*self._suspect)
                self._suspect = None
        unasked = Unchecked(Why.REFUSED, f"it was never requested, since {self._host.given_up}")
        for request in self._queue:
            if request not in self._failed:
                self._take(request, Answer(request.url, unchecked=unasked))

    def _may_go_on(self, window: int) -> bool:
        is_halted = self._host.given_up or self._suspect or window != self._pace.window
        return bool(self._queue) and not is_halted

    async def _work(self, window: int) -> None:
        while self._may_go_on(window):
            await self._pace.wait()
            if not self._may_go_on(window):
                return
            request, started = self._queue.popleft(), time.monotonic()
            answer = await self._ask(request)
            if self._suspect or not _is_failure(answer) or request.want is Want.MADE_UP:
                continue
            if _shuts_us_out(answer) and started - self._served_at > 2 * _LONGEST_WAIT:
                self._host.give_up(answer)
            count = self._counts[answer.status] = self._counts[answer.status] + 1
            if count in (1, 4, 16, 64) or count % 256 == 0:  # one look serves many failures
                self._suspect = request, answer, started

    async def _ask(self, request: Request) -> Answer:
        """Hands the answer on, unless it is a failure that may pass."""
        answer = await self._host.ask(request)
        if answer.may_pass and request.want is not Want.MADE_UP:
            is_kept = request.want is Want.SITEMAP
            self._failed[request] = answer if is_kept else answer._replace(body=b"", headers=())
            self._recent.append(request)
            return answer
        if answer.unchecked != BOT_WALL:
            self._has_served, self._served_at = True, time.monotonic()
        self._failed.pop(request, None)
        self._take(request, answer)
        return answer

    async def _look_into(self, request: Request, answer: Answer, started: float) -> None:
        """Slows down, unless the failure is the page's own."""
        if await self._works_alone(request, answer) or await self._was_down(request, answer):
            is_rate, are_few = answer.status in _RATE_LIMITS, len(self._recent) in (1, 2)
            is_vague = answer.status == 503 and not answer.retry_after  # a 429 is always meant
            self._pace.slow_down(started, is_rate=is_rate, may_be_stray=is_vague and are_few)
            self._counts[answer.status], self._recent = 0, []

    async def _works_alone(self, request: Request, answer: Answer) -> bool:
        """Asks for the URL again. Only the first failure of its kind is worth waiting for."""
        pauses: tuple[float, ...] = PAUSES[: 3 if answer.status in _RATE_LIMITS else 1]
        if self._counts[answer.status] > 1 or answer.retry_after > _LONGEST_WAIT:
            pauses = (0,)
        elif answer.retry_after:
            pauses = (answer.retry_after,)
        for pause in pauses:
            if answer.may_pass and not self._host.given_up:
                self._pace.hold(pause)
                if not (await self._ask(request)).may_pass:
                    return True
        return False

    async def _was_down(self, request: Request, answer: Answer) -> bool:
        """Waits for a site that is down, or gives it up. Returns whether it was down."""
        host, recent, self._recent = self._host, self._recent, []
        deadline = time.monotonic() + _PATIENCE
        is_up = await host.is_up(request)
        if is_up:
            self._own.update(recent)
            return False
        if is_up is None and (self._has_served or self._counts[answer.status] < 16):
            # Pages from all over the site show sooner whether any of it works.
            self._queue = deque(random.Random(0).sample(list(self._queue), len(self._queue)))
            return False
        for pause in PAUSES[:3] if answer.unchecked == BOT_WALL else PAUSES:
            if host.given_up or time.monotonic() > deadline or answer.retry_after > _LONGEST_WAIT:
                break
            self._pace.hold(max(pause, answer.retry_after))
            is_up_now = await host.is_up(request)
            if is_up_now or (is_up_now is None and is_up is False):
                return True
        host.give_up(answer)
        return True


def _shuts_us_out(answer: Answer) -> bool:
    return answer.status == 429 or answer.unchecked == BOT_WALL


def _is_failure(answer: Answer) -> bool:
    return answer.may_pass or answer.unchecked == BOT_WALL

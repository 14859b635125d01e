"""When to ask a host again, whether a failure is the page's own, and when to give up."""

import asyncio
import time
from collections import Counter, deque
from collections.abc import Awaitable, Callable
from secrets import token_hex

from sitemaplint.model.visit import Unchecked, Why
from sitemaplint.site.servers.http import PRIVATE
from sitemaplint.site.servers.pace import Pace
from sitemaplint.site.servers.server import BOT_WALL, MADE_UP_NAME, Answer, Request, Take, Want
from sitemaplint.urls.origin import origin_of

PAUSES = (0.1, 1.0, 2.0, 4.0, 6.0, 7.0)  # seconds between the tries of a failing site
_PATIENCE = 20  # seconds in all, for tries that take long themselves
_LONGEST_WAIT = 60  # that a Retry-After may ask for
_LONGEST_ROUND = 200  # failures
_FAILURES_OF_A_DEAD_SITE = 8  # where nothing has ever answered well
_RATE_LIMITS = (429, 503)  # nginx's limit_req answers 503

Failures = dict[Request, Answer]


class PoliteHost:
    """Asks one origin in rounds, and holds a failure against a page only if the site is up.

    Failures end a round, and one of them is tried again with nothing else under way. The rest wait
    until the end, by when a short outage has passed. The more failures with some status have
    lasted, the more of them a round may gather.
    """

    def __init__(
        self, send: Callable[[Request], Awaitable[Answer]], concurrency: int, rate: float | None
    ) -> None:
        self._send, self._pace = send, Pace(concurrency, rate)
        self.given_up: str | None = None
        self._lasting: Counter[int] = Counter()
        """By status, the failures that asking again did not mend."""
        self._made_up: Answer | None = None
        """What a made-up URL gets while the site is up."""
        self._good_page: Request | None = None
        self._answered_at = time.monotonic()

    async def ask_each(self, requests: list[Request], take: Take) -> None:
        waiting, self._answered_at = deque(requests), time.monotonic()
        failed: Failures = {}
        own: set[Request] = set()  # the failures after which the site proved to be up
        while waiting and not self.given_up:
            new = await self._round(waiting, take, is_retry=False)
            if new and waiting:
                request, answer = new.popitem()
                if not await self._try_again(last := {request: answer}, take):
                    new |= last
                    self._lasting.update(answer.status for answer in new.values())
                    own.update(() if last[request].unchecked else new)
            failed |= new
        while failed and not self.given_up and await self._try_again(failed, take):
            pass
        for request, answer in failed.items():
            self._lasting[answer.status] += 1
            if self.given_up and request not in own:
                answer = _unchecked(answer, self.given_up)
            take(request, answer)
        unasked = f"it was never requested, since {self.given_up}"
        for request in waiting:
            take(request, _unchecked(Answer(request.url), unasked))

    async def _round(self, waiting: deque[Request], take: Take, *, is_retry: bool) -> Failures:
        """Hands on the answers, but returns the failures. A new pace also ends a first round."""
        failed: Failures = {}
        at_once, is_over = self._pace.at_once, False

        # A few workers share the list: a task for each URL would cost too much memory.
        async def work() -> None:
            nonlocal is_over
            while waiting and (is_retry or not is_over):
                answer = await self._ask(request := waiting.popleft())
                if answer.may_pass and request.want is not Want.MADE_UP:
                    is_kept = request.want is Want.SITEMAP  # it may be sound under any status
                    failed[request] = answer if is_kept else answer._replace(body=b"", headers=())
                    is_over |= len(failed) > min(2 * self._lasting[answer.status], _LONGEST_ROUND)
                else:
                    take(request, answer)
                is_over |= self._pace.at_once != at_once or bool(self.given_up)

        await asyncio.gather(*(work() for _ in range(min(at_once, len(waiting)))))
        return failed

    async def _try_again(self, failed: Failures, take: Take) -> bool:
        """Pauses and asks again, and returns whether any recovered. The rest stay in `failed`."""
        request, answer = next(reversed(failed.items()))
        # Only a new kind of failure is worth a second try, or a long wait.
        is_known = all(self._lasting[each.status] for each in failed.values())
        retry_after = 0 if is_known or answer.retry_after > _LONGEST_WAIT else answer.retry_after
        deadline = time.monotonic() + _PATIENCE
        for tries, pause in enumerate(PAUSES[:2] if answer.unchecked == BOT_WALL else PAUSES):
            self._pace.hold(max(pause, retry_after))
            if (is_up := await self._is_up(request)) is False:
                if self.given_up or time.monotonic() > deadline:
                    break
                continue
            first, *rest = failed
            failed.clear()
            for requests in ([first], rest):  # one goes alone, in case the pages are too heavy
                failed |= await self._round(deque(requests), take, is_retry=True)
            if len(failed) <= len(rest):
                self._pace.slow_down(is_rate_limit=answer.status in _RATE_LIMITS)
                return True
            has_waited = tries or is_known or time.monotonic() > deadline
            if has_waited and await self._bears_load(request, len(rest)):
                if is_up:
                    return False
                break
        if is_up is False:
            self._give_up(answer)
        for request, answer in failed.items():
            if not answer.unchecked:
                doubt = f"the whole site may be failing (HTTP {answer.status})"
                failed[request] = _unchecked(answer, doubt)
        return False

    async def _bears_load(self, failed: Request, count: int) -> bool:
        """Sends controls together, as the pages were, and slows down if that is too much."""
        controls = (self._is_up(failed) for _ in range(min(count, self._pace.at_once)))
        if is_strained := False in await asyncio.gather(*controls):
            self._pace.slow_down(is_rate_limit=False)
        return not is_strained

    async def _is_up(self, failed: Request) -> bool | None:
        """Whether a new made-up URL, which no cache holds, is answered as before, or None."""
        url = self._made_up.url if self._made_up else f"{origin_of(failed.url).key}/{MADE_UP_NAME}"
        url = url.replace(MADE_UP_NAME, f"{MADE_UP_NAME}-{token_hex(4)}")
        answer = await self._ask(Request(url, Want.MADE_UP, failed.may_be_private))
        if self._made_up:
            return answer.status == self._made_up.status and not answer.may_pass
        # Some sites fail for every unknown URL, so a page that has answered before must tell.
        if self._good_page:
            return not (await self._ask(self._good_page)).may_pass
        return False if self.given_up or self._lasting.total() >= _FAILURES_OF_A_DEAD_SITE else None

    async def _ask(self, request: Request) -> Answer:
        if self.given_up:
            return Answer(request.url, may_pass=True)
        await self._pace.take_turn()
        answer = await self._send(request)
        if answer.status == 429:
            waited = time.monotonic() - self._answered_at
            if answer.retry_after > _LONGEST_WAIT or waited > 2 * _LONGEST_WAIT:
                self._give_up(answer)
            else:
                self._pace.hold(answer.retry_after or PAUSES[1])
        elif not answer.status and self._good_page and answer.unchecked != PRIVATE:
            answer = answer._replace(may_pass=True)  # its name, proxy and certificate did work
        elif answer.status and not answer.may_pass:
            self._pace.speed_up()
            if request.want is Want.MADE_UP:
                self._made_up = self._made_up or answer
            else:
                self._answered_at = time.monotonic()
                # A plain file outlives the application, so it proves nothing.
                if answer.status < 400 and not request.want.is_file:
                    self._good_page = request
        return answer

    def _give_up(self, answer: Answer) -> None:
        reason = answer.unchecked.reason if answer.unchecked else f"HTTP {answer.status}"
        if answer.status != 429 and answer.unchecked != BOT_WALL:
            reason = f"the site is down: {reason}"
        self.given_up = self.given_up or reason


def _unchecked(answer: Answer, reason: str) -> Answer:
    return answer._replace(unchecked=Unchecked(Why.REFUSED, reason))

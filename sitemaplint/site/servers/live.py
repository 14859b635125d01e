"""The network as a server, without `await`."""

import asyncio
from base64 import b64encode
from collections import defaultdict
from collections.abc import Coroutine, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from urllib.parse import unquote_to_bytes

from sitemaplint.model.errors import SitemaplintError
from sitemaplint.site.servers.http import PRIVATE, Client
from sitemaplint.site.servers.politeness import PoliteHost, RequestQueue
from sitemaplint.site.servers.server import Answer, Request, Server, Take
from sitemaplint.urls.origin import origin_of

_HOSTS_AT_ONCE = 8


class Live(Server):
    def __init__(
        self,
        named: list[str],
        *,
        headers: dict[str, str],
        concurrency: int,
        rate: float | None,
        timeout: float,
    ) -> None:
        """`named` holds the URLs that the user gave, whose one origin gets the headers."""
        origins = [origin_of(url) for url in named]
        by_origin = {origin.key: {n.lower(): v for n, v in headers.items()} for origin in origins}
        if headers and len(by_origin) != 1:
            raise SitemaplintError("--header needs exactly one site: give one URL, or --base-url")
        for origin in origins:
            if origin.userinfo:
                token = b64encode(unquote_to_bytes(origin.userinfo)).decode()
                by_origin[origin.key].setdefault("authorization", f"Basic {token}")
        self._client = client = Client(timeout, by_origin)
        self._hosts = defaultdict[str, PoliteHost](
            lambda: PoliteHost(client.send, concurrency, rate)
        )
        self._files: dict[str, Answer] = {}
        """Finding out what a target is takes a look at files that are then wanted again."""
        # The loop has a thread of its own, since the caller's may be running one, as Jupyter does.
        self._runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self._loop, self._thread = self._runner.get_loop(), ThreadPoolExecutor(1)

    def _run(self, work: Coroutine[None, None, None]) -> None:
        task = self._loop.create_task(work)
        running = self._thread.submit(self._loop.run_until_complete, task)
        try:
            while not running.done():
                wait([running], timeout=0.2)  # Windows cannot interrupt an endless wait
        finally:
            self._loop.call_soon_threadsafe(task.cancel)
            wait([running])
        running.result()

    def close(self) -> None:
        self._run(self._client.close())
        self._thread.submit(self._runner.close).result()
        self._thread.shutdown()

    @property
    def given_up(self) -> Mapping[str, str]:
        return {origin: host.given_up for origin, host in self._hosts.items() if host.given_up}

    def get_each(self, requests: Iterable[Request], take: Take) -> None:
        by_origin: dict[str, list[Request]] = {}
        for request in requests:
            known = self._files.get(request.url)
            if known and (request.may_be_private or not known.is_private):
                take(request, known)
            else:
                by_origin.setdefault(origin_of(request.url).key, []).append(request)

        def keep_and_take(request: Request, answer: Answer) -> None:
            if request.want.is_file and answer.unchecked != PRIVATE:
                self._files[request.url] = answer
            take(request, answer)

        self._run(self._ask_all(by_origin, keep_and_take))

    async def _ask_all(self, by_origin: dict[str, list[Request]], take: Take) -> None:
        origins = iter(by_origin)

        async def worker() -> None:
            for origin in origins:
                await RequestQueue(self._hosts[origin], take).run(by_origin[origin])

        await asyncio.gather(*(worker() for _ in range(min(len(by_origin), _HOSTS_AT_ONCE))))

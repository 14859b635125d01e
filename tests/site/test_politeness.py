"""A strained server is asked more gently, and no page is blamed for our load."""

import asyncio
import random
import selectors
import socket
import threading
from collections import Counter

import aiohttp
import pytest
from server import PAGE, answer
from sites import brief, lint
from support import invoke

from sitemaplint.model.visit import Unchecked, Why
from sitemaplint.site.servers import politeness
from sitemaplint.site.servers.live import Live
from sitemaplint.site.servers.preview import Preview
from sitemaplint.site.servers.server import BOT_WALL, TIMED_OUT, Answer, Request, Want


def test_a_small_server(site):
    workers, refused = threading.Semaphore(2), []

    def reply():
        if not workers.acquire(blocking=False):
            refused.append(1)
            return answer(502)
        site.closing.wait(0.005)
        workers.release()
        return PAGE

    report = lint(site.publish({f"/{number}": reply for number in range(100)}), check_urls=True)
    assert (brief(report), report.pages_checked) == ([], 100)
    assert 0 < len(refused) < 40


def test_a_page_that_always_fails_is_blamed_after_two_more_tries(site):
    report = lint(site.publish({"/": PAGE, "/a": answer(500), "/b": PAGE}), check_urls=True)
    assert brief(report, site.url) == ["page-missing error /a"]
    assert (sorted(site.pages_asked), site.pages_asked[-1]) == (["/", "/a", "/a", "/a", "/b"], "/a")


@pytest.mark.parametrize(("refused", "exit_code"), [(2, 0), (3, 2)])
def test_more_than_half_refused_is_incomplete(site, refused, exit_code):
    pages = {f"/{number}": answer(403) if number < refused else PAGE for number in range(4)}
    assert invoke(site.publish(pages), "--check-urls").exit_code == exit_code


def test_a_preview_that_dies_is_given_up_under_its_public_name(site):
    site.routes["*"] = [answer(404), PAGE, None]
    live = Live([site.url], headers={}, concurrency=1, rate=None, timeout=9)
    preview = Preview(live, f"{site.url}/", ["https://acme.net/"])
    preview.get(Request("https://acme.net/made-up", Want.MADE_UP))
    answers = [preview.get(Request(f"https://acme.net/{n}", Want.PAGE)) for n in range(3)]
    live.close()
    reason = "the site is down: the server closed or reset the connection"
    assert preview.given_up["https://acme.net"] == reason
    assert [a.unchecked and a.unchecked.reason for a in answers] == [
        None,
        reason,
        f"it was never requested, since {reason}",
    ]


def test_a_name_that_stops_resolving_part_way_is_an_outage(site, monkeypatch):
    def lose_the_network():
        monkeypatch.setattr(aiohttp.TCPConnector, "_resolve_host", unknown_name)
        return PAGE

    async def unknown_name(*_, **__):
        raise socket.gaierror(socket.EAI_AGAIN, "no network")

    site.routes["/"] = lose_the_network
    live = Live([site.url], headers={}, concurrency=1, rate=None, timeout=9)
    for path in ("/", "/a"):
        live.get(Request(site.url + path, Want.PAGE, may_be_private=True))
    live.close()
    assert live.given_up == {site.url: "the site is down: the name 127.0.0.1 was not found"}


WALL, SILENCE, LOST = "wall", "silence", "lost"


class Simulation(selectors.DefaultSelector):
    """A site on a clock that jumps ahead whenever everything waits."""

    def __init__(self, monkeypatch):
        super().__init__()
        self.now, self.busy, self.log = 1.0, 0, []
        monkeypatch.setattr(politeness, "time", self)

    def monotonic(self):
        return self.now

    def select(self, timeout):
        self.now += timeout + 1e-6
        return []

    async def send(self, request):
        self.busy += 1
        reply = self.reply(request.url.removeprefix("https://acme.net"))
        status, retry_after = reply if isinstance(reply, tuple) else (reply, 0)
        self.log.append((self.now, request.url, status))
        await asyncio.sleep(30 if status == SILENCE else 0.1)
        self.busy -= 1
        if status == WALL:
            return Answer(request.url, 403, unchecked=BOT_WALL)
        refusal = Unchecked(Why.REFUSED, str(status)) if status in (403, 429, 503, LOST) else None
        if status in (SILENCE, LOST):
            return Answer(request.url, unchecked=refusal or TIMED_OUT, may_pass=True)
        may_pass = status == 429 or status >= 500
        return Answer(
            request.url, status, unchecked=refusal, may_pass=may_pass, retry_after=retry_after
        )

    def run(self, paths, reply, *, rate=None, probes=True, later=()):
        """Counts the statuses that come back; None stands for "not checked"."""
        self.reply, self.answers, began = reply, [], self.now

        async def ask():
            self.host = politeness.PoliteHost(self.send, 8, rate)
            made_up = [Request("https://acme.net/made-up/", Want.MADE_UP)] * probes
            await politeness.RequestQueue(self.host, lambda *_: None).run(made_up)
            batch = politeness.RequestQueue(
                self.host, lambda _, answer: self.answers.append(answer)
            )
            await batch.run([Request(f"https://acme.net{path}", Want.PAGE) for path in paths])
            guesses = [Request(f"https://acme.net{path}", Want.PAGE) for path in later]
            await politeness.RequestQueue(self.host, lambda *_: None).run(guesses)

        loop = asyncio.SelectorEventLoop(self)
        loop.time = self.monotonic
        loop.run_until_complete(ask())
        loop.close()
        self.seconds = self.now - began
        assert len({answer.url for answer in self.answers}) == len(self.answers) == len(paths)
        return Counter(None if answer.unchecked else answer.status for answer in self.answers)

    def count(self, status):
        return sum(each == status for *_, each in self.log)


@pytest.fixture
def sim(monkeypatch):
    return Simulation(monkeypatch)


def section(name, count):
    return [f"/{name}/{number}" for number in range(count)]


def usual(path, bad=500, unknown=404):
    return {"good": 200, "bad": bad}.get(path.split("/")[1], unknown)


def test_broken_pages_take_at_most_three_times_as_long_as_missing_ones_and_a_pause(sim):
    assert sim.run(section("bad", 400), usual) == {500: 400}
    assert sim.seconds < 3 * (400 / 8 * 0.1) + 1
    controls = [url for _, url, _ in sim.log if "made-up" in url]
    assert len(set(controls)) == len(controls) < 20


def test_later_look_ups_among_broken_pages_do_not_pause_again(sim):
    assert sim.run(section("bad", 4), usual, later=["/bad/guess"]) == {500: 4}
    assert sim.log[-1][0] - sim.log[-5][0] < 1


@pytest.mark.parametrize("probes", [True, False])
@pytest.mark.parametrize("unknown", [404, 200, 403, 500, 503, WALL, LOST])
@pytest.mark.parametrize("bad", [500, 502, 503, (503, 30), (503, 3600), 429, WALL, SILENCE, LOST])
def test_a_failing_section_does_not_stop_the_rest(sim, bad, unknown, probes):
    paths = section("bad", 100) + section("good", 100)
    found = sim.run(paths, lambda path: usual(path, bad, unknown), probes=probes)
    assert found == {200: 100, bad if bad in (500, 502) else None: 100}
    assert not sim.host.given_up
    assert sim.seconds < (700 if bad == SILENCE else 90)


@pytest.mark.parametrize("unknown", [404, 500])
@pytest.mark.parametrize("failure", [500, 503, (503, 3600), 429, (429, 50), WALL, SILENCE, LOST])
def test_an_outage_blames_no_page_and_ends_the_requests(sim, failure, unknown):
    def reply(path):
        return failure if len(sim.log) > 100 else usual(path, unknown=unknown)

    assert sim.run(section("good", 1000), reply) == {200: 100, None: 900}
    assert sim.host.given_up
    assert len(sim.log) < 140
    assert sum("never requested" in str(a.unchecked) for a in sim.answers) > 880
    assert sim.seconds < (31 if isinstance(failure, int) else 250)


@pytest.mark.parametrize("failure", [500, 503, WALL, LOST])
@pytest.mark.parametrize("pages", [3, 1000])
def test_where_nothing_ever_answers_no_page_is_blamed(sim, failure, pages):
    assert sim.run(section("good", pages), lambda _: failure) == {None: pages}
    assert len(sim.log) < 60


def test_a_page_that_was_broken_before_the_outage_stays_so(sim):
    paths = ["/bad/0", *section("good", 200)]
    found = sim.run(paths, lambda path: 500 if len(sim.log) > 100 else usual(path))
    assert found[500] == 1


@pytest.mark.parametrize("start", [1.15, 2, 3.55])
@pytest.mark.parametrize(("seconds", "is_whole_site"), [(0.5, True), (15, True), (1, False)])
def test_a_blip_is_held_against_no_page(sim, start, seconds, is_whole_site):
    def reply(path):
        is_hit = start < sim.now < start + seconds and (is_whole_site or "good" in path)
        return 500 if is_hit else usual(path)

    assert sim.run(section("good", 200), reply) == {200: 200}


@pytest.mark.parametrize("capacity", [1, 2, 5])
@pytest.mark.parametrize("broken", [0, 3, 200])
@pytest.mark.parametrize("good", [5, 200])
@pytest.mark.parametrize("order", [1, -1])
def test_our_own_load_is_held_against_no_page(sim, capacity, broken, good, order):
    paths = (section("bad", broken) + section("good", good))[::order]
    found = sim.run(paths, lambda path: 500 if sim.busy > capacity else usual(path))
    assert found == Counter({200: good, 500: broken})


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize("limits_made_up", [True, False])
def test_the_pace_of_a_rate_limit_is_found(sim, status, limits_made_up):
    def five_a_second(path):
        served = sum(each == 200 and at > sim.now - 1 for at, _, each in sim.log[-40:])
        return status if served >= 5 and (limits_made_up or "good" in path) else usual(path)

    assert sim.run(section("good", 500), five_a_second) == {200: 500}
    assert sim.count(status) < 35
    assert sim.seconds < 1.4 * 500 / 5


@pytest.mark.parametrize("refusal", [429, (429, 2), (503, 2)])
@pytest.mark.parametrize("rate", [1, 3, 8, 30])
def test_a_limit_that_allows_bursts_is_not_taken_for_stray_failures(sim, refusal, rate):
    bucket = {"tokens": 10, "filled": sim.now}

    def reply(path):
        tokens = min(10, bucket["tokens"] + (sim.now - bucket["filled"]) * rate)
        bucket.update(tokens=tokens - (tokens >= 1), filled=sim.now)
        return usual(path) if tokens >= 1 else refusal

    assert sim.run(section("good", 600), reply) == {200: 600}
    assert sim.count(429) + sim.count(503) < 28


@pytest.mark.parametrize("share", [0.01, 0.03])
@pytest.mark.parametrize("seed", range(3))
def test_stray_failures_do_not_slow_the_run_more_and_more(sim, share, seed):
    chance = random.Random(seed).random
    found = sim.run(section("good", 3000), lambda path: 503 if chance() < share else usual(path))
    assert found == {200: 3000}
    assert sim.seconds < 3000 / 4


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_is_obeyed(sim, status):
    found = sim.run(["/good/0"], lambda _: (status, 7) if sim.now < 8 else 200, probes=False)
    assert (found, len(sim.log)) == ({200: 1}, 2)


def test_a_rate_limit_that_never_lifts_is_given_up(sim):
    assert sim.run(section("bad", 1000), lambda path: usual(path, (429, 20))) == {None: 1000}
    assert sim.host.given_up
    assert sim.seconds < 200


def test_it_speeds_up_again(sim):
    sim.run(section("good", 400), lambda path: 429 if len(sim.log) == 3 else usual(path))
    times = [at for at, *_ in sim.log]
    assert times[20] - times[12] > 0.8
    assert times[-2] - times[-10] < 0.11


def test_rate_is_never_exceeded(sim):
    sim.run(section("good", 100), lambda path: usual(path) if len(sim.log) % 7 else 500, rate=4)
    times = [at for at, *_ in sim.log]
    assert min(later - earlier for earlier, later in zip(times, times[4:], strict=False)) >= 1

"""The files, settings, rules and requests that are compared."""

import re
from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple
from urllib.parse import quote

HOST = "acme.net"
ORIGIN = f"https://{HOST}"

PAGES = [
    "index.html",
    "404.html",
    "file.html",
    "folder/index.html",
    "both.html",
    "both/index.html",
    "old.htm",
    "legacy/index.htm",
    "bare",
    "v1.2/index.html",
    "v2.0.html",
    "deep/er/page.html",
    "deep/er/index.html",
    "named/index/index.html",
    "café/index.html",
    "naïve.html",
    "Upper.html",
    "image.png",
    "empty/image.png",
    ".well-known/thing/index.html",
    "shell.html",
    "shadow/index.html",
    "r/kept.html",
    "deep/404.html",
]
STEMS = [
    "file",
    "folder",
    "both",
    "old",
    "legacy",
    "bare",
    "v1.2",
    "v2.0",
    "deep",
    "deep/er",
    "deep/er/page",
    "named",
    "café",
    "naïve",
    "Upper",
    "upper",
    "FILE",
    "image.png",
    "empty",
    ".well-known/thing",
    "none",
    "none/none",
]
ENDINGS = ["", "/", ".html", ".html/", ".htm", "/index", "/index.html", "?a=1", "/?a=1"]
SPELLINGS = [
    *(f"/{quote(stem, safe='/')}{ending}" for stem, ending in product(STEMS, ENDINGS)),
    *["/", "/index", "/index.html", "/?a=1", "/404", "/404.html"],
]

RULE_STEMS = [
    "/a",
    "/A",
    "/ab",
    "/a/b",
    "/a/b/c",
    "/a/b/c/d",
    "/a/b.html",
    "/a/1",
    "/a/b-c",
    "/a/caf%C3%A9",
    "/a/b%20c",
    "/b",
    "/c",
    "/b/x/end",
    "/en/a",
    "/caf%C3%A9/x",
    "/file",
    "/file.html",
    "/folder",
    "/shadow",
    "/r/kept",
    "/r/kept.html",
    "/r/file",
    "/r/folder",
    "/r/none",
    "/image.png",
]
RULE_TAILS = ["/", *(stem + end for stem, end in product(RULE_STEMS, ["", "/", "?id=7", "?x=1"]))]


class Scenario(NamedTuple):
    server: str
    host: str
    name: str
    files: Mapping[str, object]
    tails: list[str] = RULE_TAILS
    without: tuple[str, ...] = ()
    """The pages that are left out."""
    on_purpose: Mapping[str, str] = {}
    """For a pattern of the tails on which we depart from the server, the reason."""


ENDS_DEAD = "we skip a redirect that ends dead"


def static() -> Iterator[Scenario]:
    no_index = {r"^/(legacy|deep|named|empty)(\?|$)": ENDS_DEAD}
    yield Scenario("nginx", "static", "files", {}, SPELLINGS, on_purpose=no_index)


# For `_redirects`, on both hosts that read it.
REDIRECT_FILES = [
    "/a /file\n/b/ /folder/ 302\n/c /file?x=2 307\n/ab https://other.net/x#top 308\n/A /file 303",
    "/a/* /to/:splat 301\n/b/*/end /to/:splat\n/caf%C3%A9/* /to\n/c* /to/:splat",
    "/a/:one/:two /to/:two/:one\n/a/:one /to?q=:one\n/:lang/a /to/:lang\n/a/b /never",
    "/a/*.html /to/:splat\n/a/:name.html /to/:name\n/a/b-:rest /to/:rest",
    "/shadow/ /file 301\n/file /folder/ 301!\n/folder /file 302\n/r/* /to/:splat\n/r/kept /x 301!",
    "/a/* /shell 200\n/b /folder/ 200\n/c /none 200\n/r/* /:splat 200\n/ab /file.html 200",
    "/a/* /404.html 404\n/b /file 410\n/file /404.html 404!\n/* /shell.html 200",
    "/a id=:id /to/:id\n/b id=7 /to\n/c x=2 /to\n/a/b /de 302 Country=de\n"
    "/file /de 302! Language=de",
    f"{ORIGIN}/a /to\nhttp://{HOST}/b /to\nhttps://www.{HOST}/* /to 301!\n{ORIGIN}/a/* /to/:splat",
    "/r/* /r/b/:splat 301\n/a/* /a/b/:splat 301",
    "\ufeff/a /to\r\n  # note\r\n\r\n\t/b\t/to#x\t302 # why\r\n"
    "c /to\r\n/ab\r\n/a/b to\r\n/a /again",
    "/a/ /index.html 301\n/b/* /folder/index.html 200\n/a/1 http://other.net/\n/café/x /to",
    "/a/* /a 301\n/b/* / 301\n/r/* /r/ 404",
    "/ /index.html 200\n/a/*/ /to/:splat",
    "/:any /to/:any\n" + "".join(f"/x/{n} /to\n" for n in range(98)) + "/a/b /in\n/a/b/c /out",
]
HEADER_FILES = [
    "/*\n  X-Robots-Tag: noindex\n/folder/*\n  X-Robots-Tag: nofollow\n/file\n  ! X-Robots-Tag",
    "/folder\n X-Robots-Tag: a\n/FILE\n X-Robots-Tag: b\n/*.png\n X-Robots-Tag: c\n"
    "/r/:name\n X-Robots-Tag: d\n X-Robots-Tag: e\n/shadow/\nX-Robots-Tag: f",
    f"/file\n X-Frame-Options: DENY\n{ORIGIN}/r/*\n X-Robots-Tag: a\n"
    "/shadow/*\n X-Frame-Options: DENY\nhttps://:project.pages.dev/*\n X-Robots-Tag: b\n"
    "https://:name.net/folder/\n X-Robots-Tag: c",
    "\ufeff/*\r\n  X-Robots-Tag: a\r\n# note\r\n/*\r\n  X-Frame-Options: DENY\r\n"
    "/*/*\r\n  X-Robots-Tag: b\r\n/file*\r\n  X-Robots-Tag: c\r\n",
]


def rule_files() -> Iterator[tuple[str, dict[str, str]]]:
    for number, redirects in enumerate(REDIRECT_FILES):
        headers = HEADER_FILES[number % len(HEADER_FILES)]
        yield f"rules {number}", {"dist/_redirects": redirects, "dist/_headers": headers}


def cloudflare() -> Iterator[Scenario]:
    below_file = {r"^/bare/|\.(html|png)/": "the local server fails on a path below a file"}
    quirks = below_file | {"/index$": "we redirect /a/index only where it names a/index.html"}
    pages = Scenario("wrangler pages dev", "cloudflare", "files", {}, SPELLINGS, on_purpose=quirks)
    yield pages
    yield pages._replace(name="no 404.html", without=("404.html",))
    for name, files in rule_files():
        yield pages._replace(name=name, files=files, tails=RULE_TAILS)
    function = 'export const onRequest = () => new Response("function")'
    functions = {f"functions/{name}.js": function for name in ("a/[one]", "b/[[all]]", "c/index")}
    yield pages._replace(name="functions", files=functions, tails=RULE_TAILS)
    routes = {"version": 1, "include": ["/a/*", "/b"], "exclude": ["/a/b/*"]}
    worker = 'export default { fetch: () => new Response("worker") }'
    files = {"dist/_worker.js": worker, "dist/_routes.json": routes}
    yield pages._replace(name="_worker.js", files=files, tails=RULE_TAILS)

    def assets(**settings: str) -> dict[str, object]:
        top = {"name": "site", "compatibility_date": "2025-06-01"}
        return {"wrangler.json": top | {"assets": {"directory": "dist", **settings}}}

    two_files = {r"^/both.*\.html$": "we redirect a file's name even if another file has its page"}
    workers = Scenario("wrangler dev", "cloudflare", "", {}, SPELLINGS, on_purpose=two_files)
    for handling in ("auto-trailing-slash", "force-trailing-slash", "drop-trailing-slash", "none"):
        yield workers._replace(name=handling, files=assets(html_handling=handling))
    yield workers._replace(name="app", files=assets(not_found_handling="single-page-application"))
    files = assets(not_found_handling="404-page")
    yield workers._replace(name="404-page", files=files)
    files = assets(html_handling="none") | {"dist/_redirects": "/ /index.html 200"}
    yield workers._replace(name="home page by a rule", files=files, tails=RULE_TAILS)
    for name, files in rule_files():
        yield workers._replace(name=name, files=assets() | files, tails=RULE_TAILS)


NETLIFY_TOML = """
[build.processing.html]
pretty_urls = false
[[redirects]]
from = "/a/:one"
to = "/toml/:one"
[[redirects]]
origin = "/file"
destination = "/toml"
status = 302
force = true
[[redirects]]
from = "/c"
to = "/toml/:id"
query = { id = ":id" }
[[headers]]
for = "/shadow/*"
values = { X-Robots-Tag = ["noindex", "nofollow"] }
"""


def netlify() -> Iterator[Scenario]:
    # The packages know nothing of pretty URLs or letter case, and look
    # files up undecoded, so those are not compared.
    plain = {"netlify.toml": "[build.processing.html]\npretty_urls = false"}
    escapes = {"^/caf": "we let a rule with escapes match, as the manual does"}
    scenario = Scenario("Netlify's packages", "netlify", "files", plain, on_purpose=escapes)
    plain_spellings = [tail for tail in SPELLINGS if not re.search("%|upper|FILE", tail)]
    yield scenario._replace(tails=plain_spellings)
    for name, files in rule_files():
        by_host = {
            r"^/(file|shadow)": "we keep a header block for one host out of the block before"
        }
        scenario = scenario._replace(
            on_purpose=escapes | (by_host if ORIGIN in files["dist/_headers"] else {})
        )
        yield scenario._replace(name=name, files=plain | files)
        if re.search(r"/a/\* /a\b", files["dist/_redirects"]):
            loops = {"^/a/": "we go on to the next rule after one that would loop"}
            scenario = scenario._replace(on_purpose={**scenario.on_purpose, **loops})
        yield scenario._replace(
            name=f"{name} and TOML", files={"netlify.toml": NETLIFY_TOML} | files
        )


def settings_of_urls() -> Iterator[dict[str, bool]]:
    for clean, slash in product((False, True), (None, True, False)):
        yield {"cleanUrls": clean} | ({} if slash is None else {"trailingSlash": slash})


def noindex(**rule: object) -> dict[str, object]:
    return rule | {"headers": [{"key": "X-Robots-Tag", "value": "noindex"}]}


VERCEL_RULES = {
    "/a": "/file.html",
    "/a/": "https://other.net:8443/x?y=1#z",
    "/a/:one": "/to/:one",
    "/a/:rest*": "/to/:rest*",
    "/a/:rest+": "https://other.net/:rest+",
    "/a/:one?": "/to/:one",
    "/a/:one/:two?/": "/to?first=:one",
    "/a/:id(\\d+)": "/to/:id.html",
    "/a/:rest(.*)": "/to/:rest",
    "/a/:name.:ending": "/to/:ending/:name",
    "/a/:one-:two": "/to/:two",
    "/a/(.*)": "/to/$1",
    "/(a|b)/(.*)": "/to/$2/$1",
    "/:lang(en|de)?/a": "/to",
    "/a{/}?": "/to",
    "/a{/:one}?{/c}?": "/to/:one",
    "/a(/?)": "/to",
    "/((?!a/|file).*)": "/shell.html",
    "/(.*)": "/",
    "/:path*": "/folder",
    "/r/:path*": "/:path*",
    "/r/:name": "/:name.html",
    "/a/b\\.html": "/to",
    "/caf%C3%A9/:one": "/to/:one",
    "/café/:one": "/to/:one",
    "/:all*/c": "/to/:all*",
}
SPARE_SLASH = "we leave out the slash that an empty value leaves in a destination"
SPARE_SLASHES = {
    "/a/:rest*": {r"^/a(\?|$)": SPARE_SLASH},
    "/:all*/c": {r"^/c(\?|$)": SPARE_SLASH},
    "/(a|b)/(.*)": {"/$": "we merge doubled slashes in a destination"},
}
VERCEL_CONDITIONS = [
    {"has": [{"type": "host", "value": HOST}]},
    {"has": [{"type": "host", "value": "(.*)\\.vercel\\.app"}]},
    {"missing": [{"type": "host", "value": HOST}]},
    {"has": [{"type": "cookie", "key": "user"}]},
    {"permanent": False},
    {"statusCode": 301},
]


def vercel() -> Iterator[Scenario]:
    def scenario(settings: Mapping[str, object], tails: list[str] = RULE_TAILS) -> Scenario:
        return Scenario(
            "Vercel's packages", "vercel", str(settings), {"vercel.json": settings}, tails
        )

    for settings in settings_of_urls():
        yield scenario(settings, SPELLINGS)
    for source, destination in VERCEL_RULES.items():
        rule = {"source": source, "destination": destination}
        yield scenario({"redirects": [rule]})._replace(on_purpose=SPARE_SLASHES.get(source, {}))
        yield scenario({"rewrites": [rule], "headers": [noindex(source=source)]})
    for condition in VERCEL_CONDITIONS:
        yield scenario({"redirects": [{"source": "/f(.*)", "destination": "/to", **condition}]})


GLOBS = [
    "/a",
    "a",
    "/a/",
    "/a/*",
    "/a/**",
    "/a/**/d",
    "/a/*/c",
    "/a*",
    "**",
    "**/c",
    "**/*.html",
    "/*.@(png|html)",
    "/a{,/**}",
    "/{a,b}/**",
    "/a/b?c",
    "/a/[0-9]",
    "/a/[!b]",
    "!/a/**",
    "!**/*.@(png|html)",
    "/!(a|r)/**",
    "/+(a|b)",
    "/?(a)b",
    "/a/*(b)",
    "/!(image).png",
    "**/!(*.html)",
    "/café/**",
    "/a/{b/{c,x},1}",
    "/r/**",
    "/folder",
    "/file.html",
    "/**/",
]
CAPTURES = {"/a/:one": "/to/:one", "/a/:rest*": "/to/:rest*", "/:x/:y/c": "https://other.net/:y/x"}
EXPRESSIONS = {"^/a/(\\d+)$": "/to/:1", "^/a/(?<rest>.+)$": "/to/:rest", "^/b(/.*)?$": "/to"}


EMULATOR_QUIRKS = {
    "/a/b?c": {"%20": "we match every rule against the decoded path"},
    "/café/**": {"%C3": "we match every rule against the decoded path"},
    "a": {"^/a": "we put a slash before a rewrite's source, as before a redirect's"},
    "/a/:rest*": {"^/A": "we keep to letter case in a rule with a capture too"},
}


def firebase() -> Iterator[Scenario]:
    def scenario(settings: Mapping[str, object], source: str = "") -> Scenario:
        files = {"firebase.json": {"hosting": {"public": "dist", **settings}}}
        quirks = EMULATOR_QUIRKS.get(source, {})
        return Scenario("superstatic", "firebase", str(settings), files, on_purpose=quirks)

    quirks = {"^/404": "we serve 404.html by its name"}
    for settings in settings_of_urls():
        yield scenario(settings)._replace(tails=SPELLINGS, on_purpose=quirks)
    for glob in GLOBS:
        redirect = {"source": glob, "destination": "/to", "type": 302}
        yield scenario({"redirects": [redirect]})
        rewrite = {"source": glob, "destination": "/shell.html"}
        yield scenario({"rewrites": [rewrite], "headers": [noindex(source=glob)]}, glob)
    for key, rules in (("source", CAPTURES), ("regex", EXPRESSIONS)):
        for source, destination in rules.items():
            yield scenario({"redirects": [{key: source, "destination": destination}]}, source)
    for destination in ("/none.html", "/folder", "/file.html"):
        yield scenario({"rewrites": [{"source": "/a/**", "destination": destination}]})


SCENARIOS = [*static(), *firebase(), *netlify(), *vercel(), *cloudflare()]

"""Whether there is a page behind a 200: it may be empty, an app's shell, or an error message."""

import re

from sitemaplint.model.limits import MAX_PAGE_BYTES
from sitemaplint.model.visit import Page
from sitemaplint.site.pages.document import Document
from sitemaplint.urls.identity import path_of
from sitemaplint.urls.origin import tail_of

_MEDIA = "img, svg, video, audio, iframe, embed, object, canvas, picture, frame, input, [style]"
_MOUNTS = (
    "#root, #app, #__next, #__nuxt, #___gatsby, #svelte, #q-app, #react-root, app-root, "
    "#flutter_target"
)
MOST_SHELL_TEXT = 40  # "Loading..." and the like
_NOT_FOUND = (
    r"(?:oops|sorry)?(?:error|erreur|fehler)?(?:404)?(?:error)?(?:"
    r"(?:this|the)?(?:page|file|product|article|post|item|content)?"
    r"(?:not|couldnotbe|cannotbe|cantbe|wasnot)found|nothingfound|(?:this)?pagedoesn[o]?texist"
    r"|(?:seite)?nichtgefunden|page(?:nontrouvée|introuvable)|páginanoencontrada"
    r"|páginanãoencontrada|paginanontrovata|paginanietgevonden|страницаненайдена"
    r"|ページが見つかりません|页面未找到|页面不存在)(?:error)?(?:404)?"
)
_MAY_SAY_NOT_FOUND = re.compile(
    "404|found|exist|gefunden|trouv|trad|trov|gevon|найд|見つ|找到|不存"
)
_PHP_MESSAGE_END = re.compile(rb" on line (?:<b>)?\d+(?:</b><br />)?\s*\Z")
_PHP_FATAL_ERROR = re.compile(rb"(?:Fatal|Parse) error(?:</b>)?: ")
_WORDPRESS_ERROR = re.compile(rb'(?s)<div class="wp-die-message">.*</div>\s*</body>\s*</html>\s*\Z')
_ROOT = re.compile(rb"(?i)<(?:(!doctype html|html|head|body)|rss|feed|rdf:rdf)[\s>]")


def with_content(page: Page, document: Document) -> tuple[Page, str]:
    """Adds what the page shows before any script has run, and returns that text too.

    The text lacks the page's own path, which an error page may repeat.
    """
    tree = document.parse(document.body)
    has_script = tree.css_first("script:not([type*='json' i])") is not None
    has_media = tree.css_first(_MEDIA) is not None
    tree.strip_tags(["script", "style", "noscript", "template"])
    text = " ".join(tree.body.text(separator=" ").split()) if tree.body else ""
    mount = tree.css_first(_MOUNTS)
    mounted = "".join(mount.text().split()) if mount else text
    # Some bundlers add the script only in the build, so an empty mount point is enough.
    has_placeholder = mount is not None and not mount.css_first("h1")
    is_shell = (mount is not None and not mounted) or (
        has_script and len(mounted) <= (MOST_SHELL_TEXT if has_placeholder else 0) and not has_media
    )
    path = path_of(tail_of(document.url)).strip("/")
    for echo in filter(None, (path, path.rpartition("/")[2])):
        text = text.replace(echo, "")
    is_empty = not (mounted or text or has_media or has_script or mount)
    is_app = is_shell or (has_script and mount is not None)
    return page._replace(is_empty=is_empty, is_shell=is_shell, is_app=is_app), text


def says_not_found(url: str, text: str) -> bool:
    """Whether a title or a page's text says no more than "not found" and the site's name."""
    if not _MAY_SAY_NOT_FOUND.search(text.lower()):
        return False
    if re.search("404|not.?found", tail_of(url).lower()):
        return False  # a page about the error, or about item 404
    parts = [re.sub(r"[\W_]+", "", part) for part in re.split(r" [-|–—·•»:]+ |\|", text.lower())]
    phrases = ("".join(some) for some in (parts, parts[1:], parts[:-1]))
    return any(re.fullmatch(f"(?:error)?404(?:error)?|{_NOT_FOUND}", said) for said in phrases)


def ends_in_fatal_error(document: Document) -> bool:
    """Whether PHP's or WordPress's error message is the last thing. An article goes on after it."""
    body = document.body
    if b"</html" not in body[-100:] and _breaks_off(document):
        return True
    if _PHP_MESSAGE_END.search(body[-100:]):
        return bool(_PHP_FATAL_ERROR.search(body[-(2**15) :]))  # a stack trace lies between them
    return bool(_WORDPRESS_ERROR.search(body[-1000:]))


def _breaks_off(document: Document) -> bool:
    """Whether a PHP page just stops, as it does where errors are not displayed."""
    body = document.body
    is_php = b"/wp-content/" in body or any("PHP" in it for it in document.header("x-powered-by"))
    if not is_php or len(body) >= MAX_PAGE_BYTES or re.search(rb"(?i)</(?:body|html)", body):
        return False
    return body.count(b"<div") > body.count(b"</div") + 1  # a minifier drops only optional tags


def is_whole_page(document: Document) -> bool:
    """Whether it is an HTML page, and not a feed or a fragment for other pages."""
    return bool(root[1] if (root := _ROOT.search(document.body)) else document.title)

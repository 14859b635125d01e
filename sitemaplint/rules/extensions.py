"""What Google asks of the image, video and news extensions, beyond their structure."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from itertools import pairwise

from sitemaplint.model.findings import Fix, Hit, Severity, value_hit
from sitemaplint.read.sitemap import Sitemap
from sitemaplint.rules.declare import rule
from sitemaplint.rules.iso_codes import LANGUAGES, REGIONS
from sitemaplint.rules.origins import domain_of
from sitemaplint.rules.w3c_dates import is_full_date
from sitemaplint.urls.origin import origin_of

_MAX_IMAGES = 1_000
_MAX_ARTICLES = 1_000
_MAX_SECONDS = 28_800
_MAX_LENGTHS = {"video:description": 2_048, "video:uploader": 255}
# For each list of words: what it holds, and each word's right spelling by its lower case.
_LISTS = {
    "restriction": ("ISO 3166 country codes", {it.lower(): it for it in REGIONS} | {"uk": "GB"}),
    "platform": ("web, mobile and tv", {it: it for it in ("web", "mobile", "tv")}),
}
_PAGE_OR_PLAYER = (
    r"^[^?]*\.(?:html?|swf)$|^https?://(?:www\.|m\.)?(?:youtube(?:-nocookie)?\.com/|youtu\.be/"
    r"|(?:player\.vimeo\.com/video|vimeo\.com)/[0-9]+(?:/[0-9a-f]*)?(?:[?#]|$)"
    r"|dailymotion\.com/(?:embed/)?video/)"
)
_DEPRECATED = (
    *("image:caption", "image:geo_location", "image:title", "image:license"),
    *("video:category", "video:gallery_loc", "video:price", "video:show_title"),
)


@rule("image-too-many", Severity.ERROR)
def image_too_many(sitemap: Sitemap) -> Iterator[Hit]:
    """An entry has more than 1,000 images.

    That is Google's limit for a page, so the rest may never reach its image search.

    Search Console: "Invalid XML: too many tags"
    """
    images, first_row = sitemap.column("image:loc"), 0
    if images.most_in_one_entry <= _MAX_IMAGES:
        return
    for count in Counter(images.entries).values():
        if count > _MAX_IMAGES:
            message = f"entry has more than {_MAX_IMAGES:,} images"
            yield Hit("image:loc", first_row + _MAX_IMAGES, message)
        first_row += count


@rule("image-duplicate", Severity.NOTE)
def image_duplicate(sitemap: Sitemap) -> Iterator[Hit]:
    """An entry lists the same image twice.

    The copy adds nothing but size, and counts towards the limit of 1,000 images for a page.

    Bad:  <image:image><image:loc>https://acme.net/pot.jpg</image:loc></image:image>
          <image:image><image:loc>https://acme.net/pot.jpg</image:loc></image:image>
    Good: <image:image><image:loc>https://acme.net/pot.jpg</image:loc></image:image>
    """
    if sitemap.column("image:loc").most_in_one_entry < 2:
        return
    urls = sitemap.urls_in("image:loc")
    if len(set(urls.keys)) == len(urls.keys):
        return
    last_entries: dict[str, int] = {}
    for row, (key, entry) in enumerate(zip(urls.keys, urls.column.each_entry(), strict=True)):
        if last_entries.get(key) == entry and row not in urls.pathless:
            yield Hit(urls.field, row, "entry already lists this image")
        last_entries[key] = entry


@rule("video-duration", Severity.ERROR)
def video_duration(sitemap: Sitemap) -> Iterator[Hit]:
    """A video's duration is not a whole number of seconds from 1 to 28,800.

    Google reports the entry as faulty, and may leave the video out of its results.

    Search Console: "Invalid tag value"

    Bad:  <video:duration>PT4M20S</video:duration>
    Good: <video:duration>260</video:duration>
    """
    return sitemap.column("video:duration").judge(_judge_duration)


def _judge_duration(value: str) -> Hit | None:
    if re.fullmatch(r"[-+]?[0-9]{1,18}", value):
        message = f"duration is not from 1 to {_MAX_SECONDS:,} seconds"
        return None if 1 <= int(value) <= _MAX_SECONDS else value_hit(message)
    part = "([0-9]{1,5})"
    spelt = (
        re.fullmatch(f"PT(?:{part}H)?(?:{part}M)?(?:{part}S)?", value)
        or re.fullmatch(f"(?:{part}:)?{part}:([0-5][0-9])", value)
        or re.fullmatch(rf"()(){part}\.0+", value)
    )
    hours, minutes, seconds = (int(text or 0) for text in spelt.groups()) if spelt else (0, 0, 0)
    total = hours * 3600 + minutes * 60 + seconds
    better = str(total) if 1 <= total <= _MAX_SECONDS else None
    # "1:30" could also be an hour and a half.
    fix = Fix.UNSAFE if value.count(":") == 1 else Fix.SAFE
    return value_hit("duration is not a whole number of seconds", better, fix)


@rule("video-value", Severity.ERROR)
def video_value(sitemap: Sitemap) -> Iterator[Hit]:
    """A video's rating, count, flag, restriction, platform or text is not one that Google takes.

    Google reports the entry as faulty, and may leave the video out of its results.

    A rating is from 0.0 to 5.0; flags are `yes` or `no`; a restriction lists ISO 3166 codes, and a
    platform `web`, `mobile` or `tv`, with `relationship` set to `allow` or `deny`. A description
    has at most 2,048 characters and an uploader 255.

    Search Console: "Invalid tag value", "Invalid attribute value"

    Bad:  <video:family_friendly>true</video:family_friendly>
    Good: <video:family_friendly>yes</video:family_friendly>
    """
    column = sitemap.column
    yield from column("video:rating").judge(_judge_rating)
    yield from column("video:view_count").judge(_judge_count)
    for name in ("family_friendly", "requires_subscription", "live"):
        yield from column(f"video:{name}").judge(_judge_flag)
    for name in _LISTS:
        yield from column(f"video:{name}").judge(partial(_judge_list, name))
        yield from column(f"video:{name}@relationship").judge(_judge_relationship)
    for field, limit in _MAX_LENGTHS.items():
        for row, value in enumerate(column(field)):
            if len(value) > limit:
                yield Hit(field, row, f"<{field}> is longer than {limit:,} characters", end=limit)


def _judge_rating(value: str) -> Hit | None:
    in_range = r"\+?(?:0{0,9}[0-4](?:\.[0-9]*)?|0{0,9}5(?:\.0*)?|\.[0-9]+)"
    if re.fullmatch(in_range, value):
        return None
    if re.fullmatch(in_range, dotted := value.replace(",", ".")):
        return value_hit("rating has a decimal comma", dotted, Fix.SAFE)
    return value_hit("rating is not a number from 0.0 to 5.0")


def _judge_count(value: str) -> Hit | None:
    is_count = value.isascii() and value.removeprefix("+").isdigit()
    return None if is_count else value_hit("view count is not a whole number")


def _judge_flag(value: str) -> Hit | None:
    if value.lower() in ("yes", "no"):
        return None
    better = {"true": "yes", "1": "yes", "false": "no", "0": "no"}.get(value.lower())
    return value_hit('value is not "yes" or "no"', better, Fix.SAFE)


def _judge_list(name: str, value: str) -> Hit | None:
    what, spellings = _LISTS[name]
    words = [spellings.get(word, "") for word in value.lower().replace(",", " ").split()]
    if words == value.split():
        return None
    better = " ".join(words) if words and all(words) else None
    return value_hit(f"{name} is not a list of {what} with spaces between them", better, Fix.SAFE)


def _judge_relationship(value: str) -> Hit | None:
    if value in ("allow", "deny"):
        return None
    better = value.lower() if value.lower() in ("allow", "deny") else None
    return value_hit('relationship is not "allow" or "deny"', better, Fix.SAFE)


@rule("video-location", Severity.ERROR)
def video_location(sitemap: Sitemap) -> Iterator[Hit]:
    """A video's `content_loc` or `player_loc` is the page itself, or its `content_loc` is a page.

    Google finds no video at that address, and so cannot show it. `content_loc` names the media file
    and `player_loc` the embeddable player. A `content_loc` that only looks like a page is a
    warning.

    Search Console: "Video location and play page location are the same",
    "Video location URL appears to be a play page URL"

    Bad:  <video:player_loc>https://acme.net/</video:player_loc>
    Good: <video:player_loc>https://acme.net/embed/41</video:player_loc>
    """
    for field in ("video:content_loc", "video:player_loc"):
        column = sitemap.column(field)
        if column and not sitemap.locs.distinct.keys().isdisjoint(column):
            for row, (url, entry) in enumerate(zip(column, column.entries, strict=True)):
                if url == sitemap.loc_of_entry.get(entry):
                    yield Hit(field, row, f"<{field}> is the same as the page's <loc>")
    needles = ".htm", ".swf", "youtu", "vimeo.com", "dailymotion.com"
    message = "<video:content_loc> is a page or a player, not a media file"
    help = "use <video:player_loc> for a player"
    files = sitemap.column("video:content_loc")
    for row, url in files.containing(*needles):
        if re.search(_PAGE_OR_PLAYER, url) and url != sitemap.loc_of_entry.get(files.entries[row]):
            yield Hit(files.field, row, message, help=help, severity=Severity.WARNING)


@rule("video-uploader-domain", Severity.WARNING)
def video_uploader_domain(sitemap: Sitemap) -> Iterator[Hit]:
    """The page about a video's uploader is on another domain than the video's own page.

    Google asks for the same domain, so a link to a channel on a video platform does not count.

    Bad:  <video:uploader info="https://www.youtube.com/@acme">Acme</video:uploader>
    Good: <video:uploader info="https://acme.net/team/ann">Ann</video:uploader>
    """
    column = sitemap.column("video:uploader@info")
    for row, (url, entry) in enumerate(zip(column, column.each_entry(), strict=True)):
        info, page = origin_of(url), origin_of(sitemap.loc_of_entry.get(entry, ""))
        domains = map(domain_of, (info.host, page.host))
        if info.host != page.host and len(set(domains) - {None}) > 1:
            message = "uploader's page is on another domain than the <loc>"
            yield Hit(column.field, row, message, end=len(info.text))


@rule("video-expired", Severity.NOTE)
def video_expired(sitemap: Sitemap) -> Iterator[Hit]:
    """A video's expiration date has passed, so Google no longer shows it.

    If the video is still on the page, drop the date or move it on. The first in a file is reported.

    Bad:  <video:expiration_date>2021-11-05</video:expiration_date>
    Good: <video:expiration_date>2099-11-05</video:expiration_date>
    """
    today = f"{sitemap.now:%Y-%m-%d}"
    for row, value in enumerate(sitemap.column("video:expiration_date")):
        if value < today and is_full_date(value):
            message = "video has expired, so Google hides it"
            yield Hit("video:expiration_date", row, message, once=True)
            return


@rule("extension-deprecated", Severity.NOTE)
def extension_deprecated(sitemap: Sitemap) -> Iterator[Hit]:
    """The file uses image or video tags that Google has ignored since 2022.

    They do no harm beyond their size. A file gets one note.

    Bad:  <video:category>Tea</video:category>
    Good: <video:tag>Tea</video:tag>
    """
    if used := [field for field in _DEPRECATED if field in sitemap.columns]:
        names = ", ".join(f"<{field.replace('show_title', 'tvshow')}>" for field in used)
        yield Hit(used[0], 0, f"Google ignores {names}", once=True)


@rule("news-too-many", Severity.ERROR)
def news_too_many(sitemap: Sitemap) -> Iterator[Hit]:
    """A file has more than 1,000 news articles, or an entry has more than one.

    Google reports the file as faulty, and the articles may miss its news results. Split the file,
    and list only the last two days.

    Search Console: "Too many News URLs", "Invalid XML: too many tags"
    """
    titles = sitemap.column("news:title")
    if len(titles) > _MAX_ARTICLES:
        message = f"file has more than {_MAX_ARTICLES:,} news articles"
        yield Hit("news:title", _MAX_ARTICLES, message, once=True)
    for row, (before, entry) in enumerate(pairwise(titles.each_entry()), 1):
        if entry == before:
            yield Hit("news:title", row, "entry has more than one <news:news>")


@rule("news-language", Severity.ERROR)
def news_language(sitemap: Sitemap) -> Iterator[Hit]:
    """A publication's language is not a lower-case ISO 639 code, `zh-cn` or `zh-tw`.

    Google News needs the language to tell which publication an article belongs to.

    Search Console: "Invalid tag value"

    Bad:  <news:language>en-US</news:language>
    Good: <news:language>en</news:language>
    """
    return sitemap.column("news:language").judge(_judge_language)


def _judge_language(value: str) -> Hit | None:
    if _is_news_language(value):
        return None
    tidy = value.lower().replace("_", "-")
    message = "language is not an ISO 639 code, zh-cn or zh-tw"
    if _is_news_language(tidy):
        return value_hit(message, tidy, Fix.SAFE)
    language = tidy.partition("-")[0]
    better = language if language in LANGUAGES and language != "zh" else None
    return value_hit(message, better, Fix.UNSAFE)


def _is_news_language(code: str) -> bool:
    if not re.fullmatch("[a-z]{3}", code):
        return code in LANGUAGES or code in ("zh-cn", "zh-tw")
    from iso639 import is_language

    return is_language(code, ("pt2b", "pt2t", "pt3", "pt5"))


@rule("news-stale", Severity.NOTE)
def news_stale(sitemap: Sitemap) -> Iterator[Hit]:
    """News articles are more than two days old.

    A news sitemap is for fresh articles, and Google asks for the news markup to be removed from
    older ones. The first in a file is reported.

    Bad:  <news:publication_date>2021-11-05</news:publication_date>
    Good: <lastmod>2021-11-05</lastmod>
    """
    oldest_fresh_day = f"{sitemap.now - timedelta(days=3):%Y-%m-%d}"
    for row, value in enumerate(sitemap.column("news:publication_date")):
        if value < oldest_fresh_day and is_full_date(value):
            message = "articles are older than the two days that Google asks for"
            yield Hit("news:publication_date", row, message, once=True)
            return

"""What the site rules say alike of a visit."""

from sitemaplint.model.findings import Obstacle, Place
from sitemaplint.model.visit import Noindex, Visit
from sitemaplint.site.diagnosis import Diagnosis, Redirect
from sitemaplint.site.site import Site
from sitemaplint.site.visitor import MAX_REDIRECTS


def by_rule(place: Place | None) -> str:
    return f" (by {place})" if place else ""


def which_rule(place: Place | None) -> str | None:
    """Names the line of a host's file apart from the message, so that findings still fold."""
    return f"by the rule in {place}" if place else None


def how_dead(site: Site, visit: Visit) -> str:
    """Says why there is no page at the end of a visit."""
    if visit.is_endless:
        is_long = len(visit.hops) > MAX_REDIRECTS
        return f"redirects more than {MAX_REDIRECTS} times" if is_long else "redirects in a loop"
    if site.tour.folder and not visit.place:
        return "is not in the folder"
    return f"answers HTTP {visit.status}{by_rule(visit.place)}"


def how_noindex(noindex: Noindex) -> str:
    source = "X-Robots-Tag header" if noindex.is_header else "meta tag"
    if noindex.crawler not in ("robots", "googlebot"):
        source += f" for {noindex.crawler}"
    if noindex.place:
        source += f", by {noindex.place}"
    if noindex.since:
        return f"is past its unavailable_after date ({source})"
    return f"is noindex ({source})"


def how_redirected(visit: Visit) -> str:
    first = visit.hops[0]
    return f"{first.means}, by {first.place}" if first.place else first.means


def _how_faulty(site: Site, diagnosis: Diagnosis) -> str:
    """Says what is wrong with the page at the end of any redirects."""
    if diagnosis.visit.is_dead:
        return how_dead(site, diagnosis.visit)
    if diagnosis.noindex:
        return how_noindex(diagnosis.noindex)
    if diagnosis.fault is Obstacle.SOFT_404:
        return "is an empty or error page"
    if Obstacle.BLOCKED in (diagnosis.obstacle, diagnosis.fault):
        return "is blocked by robots.txt"
    return "names another URL as its canonical"


def how_kept_out(site: Site, diagnosis: Diagnosis) -> str:
    """Says why a URL cannot be indexed, as what follows its name in a sentence."""
    visit = diagnosis.visit
    if not diagnosis.redirect:
        return _how_faulty(site, diagnosis)
    means = how_redirected(visit)
    if visit.is_endless:
        return f"{how_dead(site, visit)} ({means})"
    if diagnosis.redirect is Redirect.BROKEN and not visit.is_dead:
        return f"redirects ({means}) to a local or placeholder host"
    if diagnosis.fault:
        return f"redirects ({means}) to a page that {_how_faulty(site, diagnosis)}"
    return f"redirects ({means})"

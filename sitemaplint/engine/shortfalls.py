"""Says when so much of a site stayed unchecked that the run did not do its job."""

from collections import Counter

from sitemaplint.model.kind import Kind
from sitemaplint.model.visit import Why
from sitemaplint.site.files import DeadEnd, SiteFile
from sitemaplint.site.servers.server import BOT_WALL
from sitemaplint.site.site import Site
from sitemaplint.urls.origin import origin_of


def shortfall(site: Site) -> str | None:
    return _too_few_sitemaps(site) or _too_few_pages(site) or _given_up(site)


def _too_few_sitemaps(site: Site) -> str | None:
    if not site.server or site.folder:
        return None
    children = [child for file in site.files for child in file.children if child]
    ends = [child for child in children if isinstance(child, DeadEnd) and child.why]
    asked = [c for c in children if not (isinstance(c, SiteFile) and c.kind is Kind.INDEX)]
    refused = [end for end in ends if end.why is Why.REFUSED]
    if len(refused) <= len(asked) / 2 and (site.page_lists or not ends):
        return None
    share = f"{len(ends):,} of {len(asked):,} sitemaps" if site.page_lists else "any sitemap"
    return f"could not check {share} of {site.name}: the first {(refused or ends)[0].reason}"


def _too_few_pages(site: Site) -> str | None:
    whys = [each.unchecked for each in site.diagnoses.values() if each.unchecked]
    asked = len(site.diagnoses) - sum(each.why is Why.SKIPPED for each in whys)
    reasons = Counter(each.reason for each in whys if each.why in (Why.REFUSED, Why.GUARDED))
    if reasons.total() <= asked / 2 or _is_refused_sample(site):
        return None
    [(reason, _)] = reasons.most_common(1)
    return f"could not check {reasons.total():,} of {asked:,} pages of {site.name}: {reason}"


def _given_up(site: Site) -> str | None:
    """Another site that gave out, such as an image host, does not count."""
    server = site.tour.visitor.server if site.has_tour else site.server
    if not (server and server.given_up) or _is_refused_sample(site):
        return None
    addresses = (origin_of(file.source.address or "").key for file in site.files)
    own = sorted(site.own_origins.union(addresses).intersection(server.given_up))
    return f"stopped checking {site.name}, since {server.given_up[own[0]]}" if own else None


def _is_refused_sample(site: Site) -> bool:
    """Whether the site turned away requests for pages that the user had not asked for."""
    if not site.has_tour or site.tour.plan.is_asked_for:
        return False
    visits = [each.visit for each in site.diagnoses.values() if each.unchecked]
    # A bot wall is a refusal whatever its status; any other 5xx is trouble.
    statuses = {403 if v.is_guarded or v.unchecked == BOT_WALL else v.status for v in visits}
    return 400 <= max(statuses, default=0) < 500

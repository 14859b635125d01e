"""Follows an index or robots.txt by asking a server, which may be a folder, for each child."""

from abc import abstractmethod

from sitemaplint.model.kind import Kind
from sitemaplint.model.visit import Visit
from sitemaplint.read.load import peek
from sitemaplint.read.source import Source
from sitemaplint.site.files import DeadEnd, SiteFile
from sitemaplint.site.finders import Child, Finder, child_urls, lineage
from sitemaplint.site.servers.server import Request, Want
from sitemaplint.site.survey import kind_of, looks_like_html
from sitemaplint.site.visitor import MAX_REDIRECTS
from sitemaplint.urls.origin import origin_of


class ServerFinder(Finder):
    @abstractmethod
    def source(self, visit: Visit) -> Source: ...

    def follow(self, parent: SiteFile) -> list[Child]:
        assert self.file_visitor
        urls, may_be_private = child_urls(parent), not parent.source.is_public
        asked = (url for url in urls if self.can_look_up(origin_of(url)))
        visits = self.file_visitor.visit(Request(it, Want.SITEMAP, may_be_private) for it in asked)
        indexes = lineage(parent, parent.source.address)
        return [self._child(visits[url], indexes) if url in visits else None for url in urls]

    def _child(self, visit: Visit, indexes: tuple[str, ...]) -> Child:
        if has_file(visit):
            return self.source(visit)._replace(indexes=indexes)
        if (folder := self.folder) and not (visit.unchecked or visit.is_endless):
            rule = visit.hops[0].place if visit.hops else visit.place
            if rule and folder.file_of(visit.url):
                return DeadEnd(f"is hidden by the rule in {rule}")
            return DeadEnd("is not in the folder")
        return DeadEnd(outcome_of(visit), visit.unchecked.why if visit.unchecked else None)


def has_file(visit: Visit) -> bool:
    """Whether there is something to lint. A sitemap counts even under an error status."""
    if visit.status < 400:
        return visit.is_alive and not visit.page.is_catch_all
    body = Source(visit.url, data=visit.body)
    return kind_of(body) in (Kind.URLSET, Kind.INDEX) and "loc>" in peek(body)


def has_sitemap(visit: Visit) -> bool:
    """Whether a URL that we guessed gave a sitemap. An HTML page there is no fault."""
    return has_file(visit) and not looks_like_html(visit.body)


def outcome_of(visit: Visit) -> str:
    """What came back in place of a sitemap, as the rest of a sentence that starts with its URL."""
    if visit.is_endless:
        return f"redirects in a loop, or more than {MAX_REDIRECTS} times"
    if visit.unchecked:
        end = f"was not checked, since {visit.unchecked.reason}"
    else:
        end = "answers with an HTML page" if visit.is_alive else f"answers HTTP {visit.status}"
    if visit.hops:
        return f"redirects ({visit.hops[0].status}) to {visit.final_url}, which {end}"
    return end

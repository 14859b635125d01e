"""What a folder's host does with its files."""

from collections.abc import Iterator

from sitemaplint.model.findings import Hit, Obstacle, Severity, file_hit
from sitemaplint.rules.site.declare import Need, site_rule
from sitemaplint.site.files import SiteHit
from sitemaplint.site.site import Site


@site_rule(
    "host-file-invalid",
    Severity.WARNING,
    Need.SERVER,
    remedy="correct that, or remove it if it is not needed",
)
def host_file_invalid(site: Site) -> Iterator[SiteHit]:
    """A host's configuration file, or a rule in it, cannot be read.

    The host drops that rule or fails the deploy, so the redirects and headers in it do not apply.
    Where the whole file is at fault, pages are looked up as if the host were unknown.
    """
    for place, message in site.folder.hosting.problems if site.folder else ():
        yield SiteHit(place, file_hit(message))


@site_rule("host-underscore-path", Severity.WARNING, Need.SERVER)
def host_underscore_path(site: Site) -> Iterator[SiteHit]:
    """A listed path has a name that starts with "_", which GitHub Pages does not publish.

    When it deploys from a branch, GitHub Pages runs Jekyll, which leaves such files and folders
    out. An empty file named `.nojekyll` at the top of the site turns Jekyll off. A site that a
    workflow deploys with `actions/deploy-pages` is not affected.
    """
    if not site.folder:
        return
    message = 'GitHub Pages leaves out files and folders whose names start with "_"'
    remedy = "add an empty file named .nojekyll at the top of the site"
    for file in site.page_lists:
        for row, url in enumerate(file.urls):
            path = site.folder.file_of(site.public_url(url)) if "/_" in url else None
            if path and site.folder.hosting.is_dropped_by_jekyll(path):
                hit = Hit("loc", row, message)
                yield SiteHit(file, hit, obstacle=Obstacle.MISSING, remedy=remedy)

"""What a report may advise for a folder's host, and what it says was passed over."""

import json
import os
import re

import pytest
from support import SITE, needs_links

from sitemaplint.site.servers.folder import Folder


def folder_of(site):
    return Folder(site.tree, site.hosting, f"{SITE}/", ())


@pytest.mark.parametrize(
    ("files", "safe"),
    [
        ({}, "/file /file.html /folder /folder/"),
        ({"dist/_headers": ""}, "/file /folder/"),
        ({"netlify.toml": "", "vercel.json": {}}, "/file.html /folder/"),
        ({"netlify.toml": "", "dist/_redirects": "/* / 200"}, "/file /file.html /folder/"),
        ({"dist/.htaccess": "RewriteRule ^(.*)\\.html$ /$1 [R=301]"}, ""),
        ({"dist/folder/.htaccess": "RewriteRule ^$ a"}, "/file /file.html"),
        ({"dist/.htaccess": "Options -Indexes"}, "/file /file.html /folder /folder/"),
    ],
)
def test_a_spelling_is_safe_if_every_possible_host_serves_it(deploy, files, safe):
    folder = folder_of(deploy(files))
    tails = ["/file", "/file/", "/file.html", "/folder", "/folder/", "/none"]
    assert [tail for tail in tails if folder.is_served_everywhere(SITE + tail)] == safe.split()
    assert not folder.is_served_everywhere("https://other.net/file.html")


def quoted(rule):
    return re.findall("`(.*?)`", rule)


@pytest.mark.parametrize("old", ["/old/", "/old.html", "/caf%C3%A9"])
def test_the_advised_redirect_works(deploy, old):
    (line,) = quoted(deploy({"dist/_headers": ""}).hosting.redirect_rule(old, "/folder/"))
    for host in ("netlify", "cloudflare"):
        assert deploy({"dist/_redirects": line}, host=host)(old) == "301 /folder/"

    settings = {"cleanUrls": True, "trailingSlash": True}
    site = deploy({"vercel.json": settings}, host="vercel")
    (line,) = quoted(site.hosting.redirect_rule(old, "/folder/"))
    respelt = site.route(old).location or old
    site = deploy({"vercel.json": settings | {"redirects": [json.loads(line)]}}, host="vercel")
    assert site(respelt) == "308 /folder/"


def test_a_redirect_is_advised_only_where_we_know_how_to_spell_it(deploy):
    assert deploy().hosting.redirect_rule("/a", "/b") is None
    assert deploy(host="github-pages").hosting.redirect_rule("/a", "/b") is None
    assert deploy(host="netlify").hosting.redirect_rule("/a*", "/b") is None
    assert deploy(host="firebase").hosting.redirect_rule("/a", "/b") is None
    assert deploy({"dist/.htaccess": ""}).hosting.redirect_rule("/a", "/b") is None


@needs_links
def test_a_link_out_of_the_folder_is_named(deploy):
    deploy({"robots.txt": ""})
    os.symlink("../robots.txt", "dist/robots.txt")
    os.symlink("file.html", "dist/inner.html")
    assert deploy().tree.skipped == [
        "dist/robots.txt was not read, since it is a link that leads out of the folder"
    ]


def test_an_unreadable_folder_is_named_and_its_pages_are_not_missing(deploy, monkeypatch):
    scandir = os.scandir

    def refuse(path):
        if path.endswith("folder/"):
            raise PermissionError
        return scandir(path)

    site = deploy()
    monkeypatch.setattr(os, "scandir", refuse)
    assert [site("/folder/"), site("/folder"), site("/none")] == ["unchecked", "unchecked", "404"]
    assert site.tree.skipped == ["dist/folder/ was not read, since permission was denied"]


@pytest.mark.parametrize(
    ("files", "address", "is_dropped"),
    [
        ({}, "ann.github.io", True),
        ({"dist/_config.yml": "exclude: [_static]"}, "ann.github.io", True),
        ({"dist/_config.yml": "include:\n  - _modules"}, "ann.github.io", False),
        ({"dist/.nojekyll": ""}, "ann.github.io", False),
        ({".github/workflows/a.yaml": "uses: actions/deploy-pages@v4"}, "ann.github.io", False),
        ({}, "acme.net", False),
    ],
)
def test_jekyll_leaves_out_names_that_start_with_an_underscore(deploy, files, address, is_dropped):
    hosting = deploy(files, pages=["_modules/a.html", "a_b.html"], address=address).hosting
    assert hosting.is_dropped_by_jekyll("_modules/a.html") == is_dropped
    assert not hosting.is_dropped_by_jekyll("a_b.html")

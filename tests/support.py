"""What the tests share: building sitemaps, and running the command."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

import pytest
from click.testing import CliRunner
from inputs import CORE, EXTENSIONS

import sitemaplint
from sitemaplint.cli.command import command

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is absent")
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is absent")

NOW = datetime(2027, 1, 2, 12, tzinfo=UTC)
SITE = "https://acme.net"
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'


def _can_link():
    """Windows asks for a privilege, and Wine reports success but makes no link."""
    with TemporaryDirectory() as folder:
        link = Path(folder, "link")
        with suppress(OSError):
            link.symlink_to("target")
        return link.is_symlink()


needs_links = pytest.mark.skipif(not _can_link(), reason="cannot make symbolic links here")


def entry(loc, more="", tag="url"):
    """A loc that starts with a slash is taken to be on SITE."""
    return f"<{tag}><loc>{SITE + loc if loc.startswith('/') else loc}</loc>{more}</{tag}>"


def urlset(*entries):
    """One entry to a line, the first on line 3."""
    return "\n".join([DECLARATION, f"<urlset {CORE} {EXTENSIONS}>", *entries, "</urlset>", ""])


def index(*locs):
    """One child to a line, the first on line 3."""
    entries = [entry(loc, tag="sitemap") for loc in locs]
    return "\n".join([DECLARATION, f"<sitemapindex {CORE}>", *entries, "</sitemapindex>", ""])


def own_text(content, name):
    """Gives a plain page a text of its own, since one text for most pages is a fault."""
    if not isinstance(content, str):
        return content
    return content.replace("<body>Tea</body>", f"<body>Tea no. {crc32(os.fsencode(name))}</body>")


def write(folder, files):
    for name, content in files.items():
        path, content = folder / name, own_text(content, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def findings(content, **options):
    """Of a document given as text or bytes, or of a Path."""
    target = content.encode() if isinstance(content, str) else content
    return sitemaplint.lint(target, now=NOW, **options).findings


def faults(content, **options):
    """The rule and line of each error and warning."""
    return [(f.rule, f.line) for f in findings(content, **options) if f.severity != "note"]


def pages_not_checked(report):
    return sum(site.account.listed for site in report.sites) - report.pages_checked


def invoke(*arguments, **keywords):
    """The command, in this process."""
    return CliRunner().invoke(command, list(map(str, arguments)), **keywords)


def git_apply(patch):
    # Git for Windows would otherwise change the line ends of what it writes.
    command = ["git", "-c", "core.autocrlf=false", "apply", "--whitespace=nowarn"]
    subprocess.run(command, input=patch, check=True)


def spawn(*arguments, env=None, **keywords):
    """The command, as a process of its own. Its output is bytes."""
    return subprocess.run(
        [sys.executable, "-m", "sitemaplint", *map(str, arguments)],
        env={**os.environ, **(env or {})},
        capture_output=True,
        timeout=120,
        **keywords,
    )

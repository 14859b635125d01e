"""What must hold of every site, tried on generated ones through the API and the command."""

import json
import random
from collections import Counter

import pytest
from generated_sites import FAULTS_OF_A_LIVE_PAGE, TARGETS, WAYS, Entry, GeneratedSite, drawn
from sites import lint
from support import invoke

from sitemaplint.urls.identity import static_page_key

SEEDS = range(12)


def linted(generated):
    return lint(generated.target, **generated.options)


@pytest.mark.parametrize("faulty", [1, 6], ids=["one page", "most pages"])
@pytest.mark.parametrize("fault", FAULTS_OF_A_LIVE_PAGE)
def test_a_fault_has_one_rule_and_severity_however_it_is_reached(fault, faulty, site):
    outcomes = {}
    for target in TARGETS:
        for way in WAYS:
            entries = [Entry(f"sound{n}") for n in range(3)]
            entries += [Entry(f"faulty{n}", fault, way) for n in range(faulty)]
            report = linted(GeneratedSite(entries, target, site).publish())
            outcomes[target, way] = sorted(
                (finding.rule, finding.severity)
                for finding in report.findings
                if "faulty" in (finding.url or "") and finding.rule != "page-redirect"
            )
    direct = outcomes["folder", "directly"]
    assert len(direct) == faulty
    assert outcomes == dict.fromkeys(outcomes, direct)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("seed", SEEDS)
def test_the_order_of_entries_and_children_changes_nothing(seed, target, site):
    generated, dice = GeneratedSite(drawn(seed), target, site), random.Random(seed)

    def outcome(shuffle):
        result = invoke(*generated.publish(shuffle=shuffle).arguments, "--format", "json")
        findings = json.loads(result.stdout)["findings"]
        # Of two entries for one page, the later is the one that is called a duplicate.
        return result.exit_code, sorted(
            (f["rule"], f["severity"], (f["url"] or "").rstrip("/"), f["suggestion"] or "")
            for f in findings
        )

    assert outcome(list) == outcome(lambda items: items[::-1])
    assert outcome(list) == outcome(lambda items: dice.sample(items, len(items)))


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("seed", SEEDS)
def test_every_listed_url_is_accounted_for(seed, target, site):
    generated = GeneratedSite(drawn(seed), target, site).publish()
    skips = [{}] if target == "folder" else [{}, {"sample": 2}, {"check_urls": False}]
    for skipping in skips:
        report = lint(generated.target, **generated.options | skipping)
        [account] = [each.account for each in report.sites]
        states = Counter(record.indexable for record in report.records)
        assert account.listed == len(generated.urls) == states.total()
        assert (states[True], states[False], states[None]) == (
            account.indexable,
            account.not_indexable,
            account.listed - account.checked,
        )
        assert report.pages_checked == states[True] + states[False]
        assert all(
            record.obstacle or record.unchecked or record.indexable for record in report.records
        )
        assert account.not_requested == states[None]
        assert skipping or not states[None]


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("seed", range(30))
def test_following_every_suggestion_does_no_harm(seed, target, site):
    generated = GeneratedSite(drawn(seed), target, site).publish()
    before = linted(generated)
    advised = [f for f in before.findings if f.suggestion and f.is_about_its_url]
    changes = {finding.url: finding.suggestion for finding in advised}
    urls = [changes.get(url, url) for url in generated.urls]
    after = linted(generated.publish(urls))
    indexable = [record.url for record in after.records if record.indexable]
    assert len(indexable) == before.sites[0].account.indexable + len(changes)
    assert len(set(map(static_page_key, indexable))) == len(indexable)
    assert not {f.url for f in after.findings if f.obstacle} & set(changes.values())

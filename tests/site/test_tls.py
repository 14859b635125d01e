"""Each fault of a certificate is named, and the advice for it works."""

import ssl
import sys
from datetime import datetime

import pytest
from server import PAGE
from support import invoke

trustme = pytest.importorskip("trustme", exc_type=ImportError)
needs_openssl = pytest.mark.skipif(sys.platform != "linux", reason="the system words the fault")


@pytest.fixture
def authority(monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    authority = trustme.CA()
    authority.cert_pem.write_to_path("authority.pem")
    return authority


def secured(site, certificate, chain=slice(None)):
    pems = [certificate.private_key_pem, *certificate.cert_chain_pems[chain]]
    trustme.Blob(b"".join(pem.bytes() for pem in pems)).write_to_path("server.pem")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("server.pem")
    site.use_tls(context)
    return site.publish({"/": PAGE})


@pytest.mark.parametrize("platform", [sys.platform, "one that uses truststore"])
def test_a_private_authority_can_be_trusted_as_advised(site, authority, monkeypatch, platform):
    monkeypatch.setattr("sitemaplint.site.servers.http.platform", platform)
    sitemap = secured(site, authority.issue_cert("localhost"))
    assert "SSL_CERT_FILE" in invoke(sitemap).stderr
    monkeypatch.setenv("SSL_CERT_FILE", "authority.pem")
    assert invoke(sitemap, "--check-urls").exit_code == 0


@needs_openssl
@pytest.mark.parametrize(
    ("name", "dates", "words"),
    [
        ("acme.net", {}, "Hostname mismatch"),
        ("localhost", {"not_after": datetime(2020, 1, 1)}, "certificate has expired"),
        ("localhost", {"not_before": datetime(2999, 1, 1)}, "certificate is not yet valid"),
    ],
)
def test_trust_is_not_advised_where_it_cannot_help(
    site, authority, monkeypatch, name, dates, words
):
    monkeypatch.setenv("SSL_CERT_FILE", "authority.pem")
    said = invoke(secured(site, authority.issue_cert(name, **dates))).stderr
    assert f"certificate of localhost was refused: {words}" in said
    assert "SSL_CERT_FILE" not in said


@needs_openssl
def test_a_missing_intermediate(site, authority, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", "authority.pem")
    certificate = authority.create_child_ca().issue_cert("localhost")
    assert "intermediate" in invoke(secured(site, certificate, slice(1))).stderr


@needs_openssl
def test_a_self_signed_certificate(site, authority):
    own = trustme.LeafCert(authority.private_key_pem.bytes(), authority.cert_pem.bytes(), [])
    assert "self-signed" in invoke(secured(site, own)).stderr


def test_a_wrong_ssl_cert_file_is_named(site, authority, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", "missing.pem")
    sitemap = secured(site, authority.issue_cert("localhost"))
    assert "SSL_CERT_FILE does not name" in invoke(sitemap).stderr

"""The command as a process, in awkward surroundings."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from reports import CLEAN, FAULTY, put, refusal
from support import entry, invoke, spawn, urlset

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's devices and names")
COMMAND = [sys.executable, "-m", "sitemaplint"]


@pytest.fixture(autouse=True)
def _files(_isolated):
    put({"clean.xml": CLEAN, "faulty.xml": FAULTY, "日本.xml": urlset(entry("/日本#é"))})


def in_shell(line):
    result = subprocess.run(["sh", "-c", f'"$@" {line}', "sh", *COMMAND], capture_output=True)
    return result.returncode, result.stderr


def on_terminal(*arguments, **env):
    import termios

    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 60))
    subprocess.run([*COMMAND, *arguments], stdout=theirs, env=os.environ | {"TERM": "xterm"} | env)
    os.close(theirs)
    seen = b""
    with open(ours, "rb", buffering=0) as terminal, suppress(OSError):  # EIO marks the end
        while chunk := terminal.read(4096):
            seen += chunk
    return seen


@pytest.mark.parametrize(("arguments", "code"), [("clean.xml", 0), ("faulty.xml --format=json", 1)])
def test_a_closed_pipe_keeps_the_exit_code_and_is_silent(arguments, code):
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*COMMAND, *arguments.split()], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (code, b"")


@pytest.mark.parametrize(
    ("arguments", "code"), [("clean.xml", 0), ("faulty.xml", 1), ("gone.xml", 2), ("--bogus", 2)]
)
def test_the_installed_command_ends_as_the_module_does(arguments, code):
    script = "from sitemaplint.cli import script; script()"
    ours = subprocess.run([sys.executable, "-c", script, arguments], capture_output=True)
    module = spawn(arguments)
    assert (ours.returncode, ours.stdout, ours.stderr) == (code, module.stdout, module.stderr)


@needs_linux
def test_closed_and_full_streams():
    assert in_shell("clean.xml >&- 2>&-") == (0, b"")
    assert in_shell("- <&-") == (2, b"sitemaplint: cannot read stdin: it is closed\n")
    assert in_shell("gone.xml 2>/dev/full") == (2, b"")
    code, error = in_shell("clean.xml >/dev/full")
    assert (code, error) == (2, b"sitemaplint: cannot write the report: No space left on device\n")


@pytest.mark.parametrize(
    "env",
    [
        {"PYTHONIOENCODING": "cp1252"},
        {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"},
    ],
)
def test_a_narrow_locale(env):
    text = spawn("日本.xml", env=env)
    assert (text.returncode, text.stderr) == (0, b"")
    assert f"use: https://acme.net/\\u65e5\\u672c{os.linesep}" in text.stdout.decode("latin-1")
    assert "/日本#é" in spawn("日本.xml", "--format=junit", env=env).stdout.decode()


@needs_linux
def test_an_undecodable_name_is_shown_and_can_be_in_a_baseline():
    name = os.fsdecode(b"caf\xe9.xml")
    put({name: FAULTY})
    assert spawn(name).stdout.startswith(b"caf\\xe9.xml:3:52: error")
    invoke(name, "--write-baseline=known.json")
    assert invoke(name, "--baseline=known.json").exit_code == 0


@needs_linux
def test_a_read_only_folder_can_be_linted_but_not_written(tmp_path, monkeypatch):
    def deny(*_):
        raise PermissionError(13, "Permission denied")

    tmp_path.chmod(0o555)
    if os.geteuid() == 0:  # whom modes do not bind
        monkeypatch.setattr(os, "replace", deny)
    try:
        assert invoke("clean.xml").exit_code == 0
        for option in ("--fix", "--report=json=out", "--write-baseline=out"):
            assert "Permission denied" in refusal("faulty.xml", option)
    finally:
        tmp_path.chmod(0o755)
    assert (tmp_path / "faulty.xml").read_text() == FAULTY


@needs_linux
def test_ctrl_c_is_exit_130_with_a_report():
    os.mkfifo("slow.xml")
    process = subprocess.Popen(
        [*COMMAND, "slow.xml", "--format=json"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        ),  # a background job's is off
    )
    with open("slow.xml", "wb"):  # returns once the command has begun to read
        process.send_signal(signal.SIGINT)
    stdout, stderr = process.communicate(timeout=60)
    assert (process.returncode, stderr) == (130, b"")
    assert json.loads(stdout)["summary"]["exit_code"] == 130


@needs_linux
def test_a_terminal_gets_colour_and_excerpts_that_fit():
    assert b"\x1b[31m" in on_terminal("faulty.xml")
    assert b"\x1b" not in on_terminal("faulty.xml", "--color=never")
    assert b"\x1b[31m" in on_terminal("faulty.xml", "--color=always", NO_COLOR="1")
    plain = on_terminal("faulty.xml", NO_COLOR="1")
    assert b"\x1b" not in plain
    assert 40 < len(plain.splitlines()[1]) <= 60


@needs_linux
def test_a_patch_on_a_terminal_holds_no_escape():
    put({"s.xml": FAULTY.replace("</url>", "</url><!-- \x9b2J -->")})
    assert b"<!-- \\x9b2J -->" in on_terminal("s.xml", "--diff")


def test_csv_is_utf_8_whatever_the_locale():
    output = spawn("日本.xml", "--format=csv", env={"PYTHONIOENCODING": "cp1252"}).stdout
    assert output.startswith(b"\xef\xbb\xbfurl,sitemap,")
    assert "/日本#é" in output.decode()

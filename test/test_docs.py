"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest
from support.command import run

from marl_arm.cli.main import cli

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for block in blocks(page, "python"):
        if "gymnasium" in block:
            pytest.importorskip("pettingzoo")
        exec(block, {})
        assert capsys.readouterr().out


def test_the_getting_started_commands_run(tmp_path):
    pytest.importorskip("rclpy")
    for line in "".join(blocks(ROOT / "docs/getting-started.md", "sh")).splitlines():
        result = run(*shlex.split(line)[1:], cwd=tmp_path)
        assert result.returncode == 0, result.stderr


def shell_lines(program):
    """List the arguments of each line in the manual that runs a program."""
    text = "".join(block for page in PAGES for block in blocks(page, "sh")).replace("\\\n", "")
    lines = (line.partition(f"{program} ")[2] for line in text.splitlines())
    return [shlex.split(line, comments=True) for line in lines if line]


@pytest.mark.parametrize("words", shell_lines("marl-arm"), ids=" ".join)
def test_every_command_in_the_manual_has_valid_options(words):
    command = cli.commands[words[0]]
    assert command.make_context(words[0], words[1:]).args == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]

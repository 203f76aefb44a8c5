"""The manual's links lead somewhere, and its commands are those of the command line."""

import argparse
import re
import shlex
from importlib import import_module
from pathlib import Path

import pytest

from nbgui.cli import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"))}
LINKS = [
    (page, (page.parent / file).resolve() if file else page, anchor)
    for page, text in PAGES.items()
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text)
]


def anchors(text):
    headings = re.findall(r"^#+ (.+)", text, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def parser_of(command):
    parser = argparse.ArgumentParser()
    import_module(f"nbgui.cli.{command}").add_arguments(parser)
    return parser


def test_every_link_leads_somewhere():
    broken = [
        (page.name, target.name, anchor)
        for page, target, anchor in LINKS
        if not target.exists() or (anchor and anchor not in anchors(PAGES[target]))
    ]
    assert not broken


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert set(ROOT.glob("docs/*.md")) <= {target for page, target, _ in LINKS if page.name == "README.md"}
    assert set(ROOT.glob("docs/images/*")) <= {target for _, target, _ in LINKS}


@pytest.mark.parametrize("command", COMMANDS)
def test_examples_are_valid_and_every_option_is_described(command):
    manual, parser = "\n".join(PAGES.values()), parser_of(command)
    examples = re.findall(rf"^ *nbgui {command} (?!DATA)(.+)", manual, re.MULTILINE)
    assert examples
    for words in map(shlex.split, examples):
        parser.parse_intermixed_args(words)
        assert all((ROOT / word).exists() for word in words if word.startswith("datasets/"))
    option = r"--[a-z][a-z-]+"
    assert set(re.findall(option, parser.format_usage())) <= set(re.findall(option, manual))

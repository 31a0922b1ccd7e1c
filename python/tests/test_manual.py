"""The Python in the README and the manual is true.

A page's blocks are followed in order, in one empty folder. A block with `title="PATH"` is a file.
The `pycon` blocks are one doctest session. tests/cli/docs.rs checks the `console` blocks.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys

import pytest
from conftest import REPOSITORY, write

BLOCK = re.compile(r'^```(\w*)(?: title="(.*?)")?\n(.*?)^```$', re.DOTALL | re.MULTILINE)


def run_git_lines(block):
    """A page that replays a revision needs the commits that it shows."""
    env = {"PATH": os.environ["PATH"]}
    for role in ("AUTHOR", "COMMITTER"):
        env |= {f"GIT_{role}_NAME": "test", f"GIT_{role}_EMAIL": "test@example.com"}
    for line in re.findall(r"^\$ (git (?:init|add|commit) .*)", block, re.MULTILINE):
        subprocess.run(line, shell=True, env=env, check=True)


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    """The current folder, from which a page may import the files that it writes."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path
    for file in tmp_path.glob("*.py"):
        sys.modules.pop(file.stem, None)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/applications.md"])
def test_a_page(page, empty_folder):
    text = (REPOSITORY / page).read_text(encoding="utf-8")
    # The README's example runs at the top of a clone.
    shutil.copytree(REPOSITORY / "examples/support-bot", empty_folder / "examples/support-bot")
    runner, names = doctest.DocTestRunner(), {}
    for block in BLOCK.finditer(text):
        language, title, body = block.groups()
        if title:
            write(empty_folder, {title: body})
        elif language == "console":
            run_git_lines(body)
        elif language == "pycon":
            line = text.count("\n", 0, block.start(3))
            session = doctest.DocTestParser().get_doctest(body, names, page, page, line)
            runner.run(session, clear_globs=False)
            names = session.globs
        else:
            assert language != "python", "a `python` block needs a title, or it is never run"
    assert (runner.failures, runner.tries) == (0, text.count("\n>>> "))

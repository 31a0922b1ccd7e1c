import json
import re
import shutil
import subprocess
import sys

import pytest
from conftest import REPOSITORY, commit


@pytest.fixture
def folder(tmp_path):
    copy = shutil.copytree(REPOSITORY / "examples/member-ambassador", tmp_path / "example")
    commit(copy)
    return copy


@pytest.fixture
def turn(folder):
    def run(*arguments, log=None):
        line = [sys.executable, folder / "turn.py", *arguments]
        return subprocess.run(line, input=log, capture_output=True, text=True)

    return run


def test_the_ambassador_serves_a_turn_and_replays_it(folder, turn):
    served = turn("serve", "bakery", "How many places has the bread class?")
    sent = "\n\n".join(block["text"].strip() for block in json.loads(served.stdout)["system"])
    record = json.loads(served.stderr)
    passages = record["request"]["vars"]["passages"]
    gone = [passages[dropped["index"]] for dropped in record["dropped"]]
    assert gone and gone == [passage for passage in reversed(passages) if passage not in sent]
    assert "has six places" in sent

    contract = folder / "layers/2-contract.toml"
    contract.write_text(contract.read_text().replace("politely", "firmly"))
    uncommitted = turn("serve", "bakery", "Hello")
    assert "differ from its revision" in turn("replay", log=uncommitted.stderr).stderr
    commit(folder)
    assert turn("replay", log=served.stderr).stdout == sent + "\n"


def test_the_ambassador_gives_no_member_the_facts_of_another(turn):
    body = turn("serve", "florist", "What do you sell?").stdout
    assert "station florist" in body
    assert not re.search("baker|loaf|oven", body, re.IGNORECASE)

    for arguments, advice in [
        (["Hello"], "turn.py serve bakery"),
        (["nobody", "Hello"], "bakery, florist"),
    ]:
        refused = turn("serve", *arguments)
        assert (refused.returncode, refused.stdout) == (1, "")
        assert advice in refused.stderr

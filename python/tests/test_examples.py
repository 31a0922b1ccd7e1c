import json
import shutil
import subprocess
import sys

from conftest import REPOSITORY, commit


def test_the_ambassador_serves_a_turn_and_replays_it(tmp_path):
    folder = shutil.copytree(REPOSITORY / "examples/member-ambassador", tmp_path / "example")
    commit(folder)

    def turn(*arguments, log=None):
        line = [sys.executable, folder / "turn.py", *arguments]
        return subprocess.run(line, input=log, capture_output=True, text=True)

    served = turn("serve", "How many places has the bread class?")
    sent = "\n\n".join(block["text"].strip() for block in json.loads(served.stdout)["system"])
    record = json.loads(served.stderr)
    passages = record["request"]["vars"]["passages"]
    gone = [passages[dropped["index"]] for dropped in record["dropped"]]
    assert gone and gone == [passage for passage in reversed(passages) if passage not in sent]
    assert "has six places" in sent

    contract = folder / "layers/2-contract.toml"
    contract.write_text(contract.read_text().replace("politely", "firmly"))
    uncommitted = turn("serve", "Hello")
    assert "differ from its revision" in turn("replay", log=uncommitted.stderr).stderr
    commit(folder)
    assert turn("replay", log=served.stderr).stdout == sent + "\n"

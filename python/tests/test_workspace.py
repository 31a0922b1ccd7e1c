import copy
import json
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import codes, commit, write

import promptc


def test_a_missing_folder_is_an_error(tmp_path):
    assert codes(promptc.Workspace, tmp_path / "nowhere") == ["read-failed"]


def test_a_file_stays_as_it_was_read_until_a_reload(workspace, folder):
    before = workspace.render("french")
    write(folder, {"personas/french.md": "Tutoie."})
    assert workspace.render("french").text == before.text
    workspace.reload()
    after = workspace.render("french")
    assert after.text.endswith("Tutoie.") and before.text.endswith("French.")
    assert after.fingerprint != before.fingerprint


def test_a_reload_that_finds_a_broken_file_keeps_the_old_ones(workspace, folder):
    before = workspace.render("french").text
    write(folder, {"personas/french.md": "---\nid: [x\n---\nTutoie."})
    assert codes(workspace.reload) == ["invalid-syntax"]
    assert workspace.render("french").text == before


@pytest.mark.parametrize("copied", [copy.copy, copy.deepcopy])
def test_a_copy_has_the_same_files_and_reloads_on_its_own(workspace, folder, copied):
    write(folder, {"personas/french.md": "Tutoie."})
    other = copied(workspace)
    assert other.render("french").text.endswith("French.")
    other.reload()
    assert other.render("french").text.endswith("Tutoie.")
    assert workspace.render("french").text.endswith("French.")
    with pytest.raises(TypeError, match="open one there"):
        pickle.dumps(workspace)


def test_check_reads_every_persona_ahead_of_its_first_render(workspace, folder):
    workspace.check()
    write(folder, {"personas/french.md": "Tutoie."})
    assert workspace.render("french").text.endswith("French.")


def test_a_revision_gives_what_was_committed(folder):
    commit(folder)
    sent = promptc.Workspace(folder).render("french")
    write(folder, {"personas/french.md": "Tutoie."})
    replayed = promptc.Workspace(folder, rev="HEAD").render("french")
    assert (replayed.text, replayed.fingerprint) == (sent.text, sent.fingerprint)
    assert len(codes(promptc.Workspace, folder, rev="no-such-revision")) == 1


def test_personal_roots_count_only_if_asked_for(folder, tmp_path, monkeypatch):
    write(tmp_path, {"user/personas/french.md": "User."})
    write(folder, {".promptc/personas/french.md": "Private."})
    monkeypatch.setenv("PROMPTC_CONFIG_DIR", str(tmp_path / "user"))
    monkeypatch.chdir(tmp_path)

    def found(**options):
        text = promptc.Workspace(folder, **options).render("french").text
        return [word for word in ("User.", "Private.") if word in text]

    assert found() == []
    assert found(user_root="user") == ["User."]
    assert found(private_root=True) == ["Private."]


def test_check_finds_what_the_command_finds(workspace, folder, command):
    assert workspace.check() == []
    write(folder, {"personas/broken.toml": '\nextends = ["nowhere.toml"]\n'})
    workspace = promptc.Workspace(folder)
    [finding] = workspace.check()
    [expected] = json.loads(command("check", "--no-user", "--format=json").stdout)["findings"]
    assert (finding.code, finding.message) == (expected["code"], expected["message"])
    assert (finding.location.path, finding.location.line) == ("personas/broken.toml", 2)


def test_threads_render_while_another_reloads(workspace):
    def turn(number):
        if number % 5 == 0:
            workspace.reload()
        return workspace.render("echo", vars={"value": number}, without="base").text

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(turn, range(400))) == [str(number) for number in range(400)]


def test_a_render_lets_other_threads_run(workspace):
    renders, has_run = 0, threading.Event()

    def render():
        nonlocal renders
        while not has_run.is_set() and renders < 100_000:
            workspace.render()
            renders += 1

    workspace.render()
    usual = sys.getswitchinterval()
    # With so long an interval, a thread runs only when another gives up the GIL.
    sys.setswitchinterval(1000)
    try:
        thread = threading.Thread(target=render)
        thread.start()
        has_run.set()
        thread.join()
    finally:
        sys.setswitchinterval(usual)
    assert renders < 100_000


def test_tokens_is_the_smallest_budget_that_fits(workspace):
    prompt = workspace.render("french")
    assert workspace.render("french", max_tokens=prompt.tokens).text == prompt.text
    assert codes(lambda: workspace.render("french", max_tokens=prompt.tokens - 1)) == [
        "over-budget"
    ]

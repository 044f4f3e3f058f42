"""What is the engine arena's own. The tests that take `arena` hold for both arenas."""

import os
import shlex

import psutil
import pytest
from helpers import bots
from helpers.paths import EXAMPLES
from helpers.processes import CRUCIBLE, finished
from helpers.tiny import CHAMP, JYNX, KARP, MAGNET, MOLE, round_robin, write

import crucible
from crucible.arena import engine, engine_worker
from crucible.arena.battle import TURN_CAP
from crucible.util.compiled import SLOW
from crucible.util.processes import ChildDiedError, Pool


def on_the_engine(teams=(CHAMP, MAGNET), **options):
    return round_robin(list(teams), arena="engine", **options)


def workers():
    children = [each for each in psutil.Process().children() if each.status() != "zombie"]
    return [each for each in children if "engine_worker" in " ".join(each.cmdline())]


def test_a_poke_env_player_plays_on_it_and_leaves_the_evidence_that_our_own_would():
    """With one move each, there is no choice to differ in."""
    theirs, ours = (on_the_engine(pilot=each, battles=6) for each in (bots.Attacker, "rules"))
    assert theirs.battles.equals(ours.battles)
    assert theirs.to_dict()["evidence"] == ours.to_dict()["evidence"]


def test_a_poke_env_player_is_refused_any_other_format():
    with pytest.raises(crucible.UsageError, match=r"only gen3ou.*arena showdown"):
        on_the_engine(pilot=bots.Attacker, format="gen3ubers")


def test_a_move_may_go_by_any_name_that_showdown_takes():
    result = on_the_engine([MOLE.replace("Earthquake", "EQ"), KARP])
    assert list(result.strength["strength"]) == [1, 0]


def test_killing_the_workers_mid_run_changes_nothing():
    killed = []

    def kill(finished, total):
        if finished == 1:
            killed.extend(workers())
            for worker in killed:
                worker.kill()

    assert on_the_engine(battles=400, progress=kill) == on_the_engine(battles=400)
    assert killed


def test_an_interrupted_call_leaves_the_next_one_sound():
    def interrupt(finished, total):
        if finished:
            raise KeyboardInterrupt

    calm = on_the_engine(battles=20)
    with pytest.raises(KeyboardInterrupt):
        on_the_engine([JYNX, MOLE], battles=5000, progress=interrupt)
    assert on_the_engine(battles=20) == calm


@pytest.mark.parametrize("pilot", ["net", "rules"])
def test_a_battle_that_raises_fails_alone(pilot):
    teams = tuple(crucible.read_teams([CHAMP, MAGNET]))
    series = engine_worker.Series(
        teams, (pilot, pilot), [(1, 0, 0), ("no dice", 0, 0), (1, 0, 0)], TURN_CAP, False, True
    )
    [((before, failed, after), tallies)] = engine_worker.play([series])
    assert tallies[0].battles == tallies[0].appearances["Machamp"] == 2
    assert before == after != failed
    assert "ValueError" in failed


def test_a_run_whose_workers_keep_dying_stops_and_says_so(monkeypatch):
    class Doomed:
        alive = True

        def ask(self, *_):
            raise ChildDiedError

        def close(self):
            pass

        kill = close

    monkeypatch.setattr(engine, "WORKERS", Pool(Doomed))
    with pytest.raises(crucible.CrucibleError, match=r"all failed.*A worker died.*arena showdown"):
        on_the_engine(battles=40)


def test_it_writes_its_replays_without_showdown(monkeypatch, tmp_path):
    monkeypatch.delattr("crucible.showdown.server.Server.rerun")
    result = on_the_engine(replays=tmp_path / "replays")
    logs = [page.read_text("utf-8") for page in tmp_path.glob("replays/*")]
    assert sorted(log.count("|turn|") for log in logs) == sorted(result.battles["turns"])


@pytest.mark.parametrize("is_compiled", [True, False])
def test_it_says_that_it_is_slow_only_when_it_is_not_compiled(is_compiled, monkeypatch, caplog):
    monkeypatch.setattr("crucible.util.compiled.is_compiled", lambda: is_compiled)
    on_the_engine()
    assert caplog.messages.count(SLOW) == (not is_compiled)


@pytest.mark.slow
@pytest.mark.usefixtures("compiled")
def test_compiled_and_interpreted_give_equal_bytes(tmp_path):
    team, plain, fast = EXAMPLES / "tss.txt", tmp_path / "plain.json", tmp_path / "fast.json"
    field = EXAMPLES / "offence.txt"
    words = ["eval", team, "--arena=engine", "--battles=8", "--concurrency=1", "--out", plain]
    words += ["--gauntlet", field]
    status, _, err = finished([*CRUCIBLE, *words], env=os.environ | {"CRUCIBLE_INTERPRETED": "1"})
    assert (status, SLOW in err) == (0, True)
    crucible.evaluate(team, arena="engine", battles=8, gauntlet=field).save(fast)
    assert plain.read_bytes() == fast.read_bytes()


class TestBeforeALongRun:
    @pytest.fixture
    def announced(self, command, tmp_path, monkeypatch):
        """What a command has said by the time that its first battle would start."""
        write(tmp_path / "my team.txt", MOLE)
        write(tmp_path / "karp.txt", KARP)

        def interrupt(*_):
            raise KeyboardInterrupt

        monkeypatch.setattr("crucible.arena.players.play", interrupt)
        return lambda *words: command(*words).err

    @pytest.mark.parametrize(
        "words",
        [
            ["eval", "my team.txt", "--gauntlet=karp.txt", "--battles=200", "--arena=showdown"],
            ["duel", "rules", "rules", "--total=200", "--", "my team.txt"],
        ],
    )
    def test_it_gives_an_estimate_and_an_engine_command_that_works(self, words, announced, command):
        said = announced(*words)
        assert "200 battles will take about" in said
        _, *again = shlex.split(said.partition("far faster: ")[2].splitlines()[0])
        done = command(*again)
        assert (done.status, "will take" in done.err) == (0, False)
        assert crucible.load(done.err.split()[-1]).to_dict()["arena"] == "engine"

    def test_a_foreign_player_gets_the_estimate_alone(self, announced):
        said = announced("duel", "RandomPlayer", "rules", "karp.txt")
        assert "1,000 battles will take about" in said
        assert "engine" not in said

    def test_a_short_run_gets_neither(self, announced):
        assert "will take" not in announced("eval", "karp.txt", "--battles=1")

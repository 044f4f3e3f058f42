"""Evidence: what it says of battles whose course is known, and that the arenas agree."""

import itertools

import pytest
from helpers.bouts import begun, generated_pairs
from helpers.paths import EXAMPLES
from helpers.tiny import CHAMP, KARP, MOLE, evaluate, member, round_robin

import crucible
from crucible.arena.tally import tallies_of
from crucible.protocol.ledger import ledger_of
from crucible.teams import load_gauntlet

TABLES = ("pokemon", "damage", "moves", "faints", "foes", "leads", "pace", "telling")
FISH = KARP + member("Feebas", "Swift Swim", "Splash")


def row_of(table, **wanted):
    [row] = [row for row in table.to_dict("records") if wanted.items() <= row.items()]
    return row


def test_a_sweep_is_credited_to_the_sweeper_and_its_move(arena, field):
    mole = member("Dugtrio", "Arena Trap", "Earthquake", "Growl") + CHAMP
    evidence = evaluate(mole, gauntlet=field({"fish": FISH}), pilot="rules", arena=arena).evidence
    sweeper, idler = evidence.pokemon.to_dict("records")
    assert (sweeper["kos"], sweeper["faints"], sweeper["taken"]) == (2, 0, 0)
    assert sweeper["dealt"] == pytest.approx(2, abs=0.001)
    assert (sweeper["unused_moves"], idler["appearances"]) == (("Growl",), 0)
    assert row_of(evidence.moves, move="Earthquake")["kos"] == 2
    assert row_of(evidence.leads, lead="Dugtrio", foe_lead="Magikarp")["first_kos"] == 1
    assert list(evidence.foes["faints"]) == [1, 1]
    assert list(evidence.telling["result"]) == ["win"]


def test_a_faint_names_the_foe_and_the_move(arena, field):
    evidence = evaluate(FISH, gauntlet=field({"mole": MOLE}), arena=arena).evidence
    fall = row_of(evidence.faints, pokemon="Feebas")
    assert (fall["foe"], fall["move"], fall["faints"]) == ("Dugtrio", "Earthquake", 1)
    assert row_of(evidence.foes, foe="Dugtrio")["kos"] == 2


@pytest.mark.parametrize(
    ("source", "wearer"),
    [
        ("sand", member("Tyranitar", "Sand Stream", "Leer")),
        ("status", member("Skarmory", "Keen Eye", "Toxic")),
        ("leech_seed", member("Celebi", "Natural Cure", "Leech Seed")),
    ],
    ids=["sand", "status", "leech_seed"],
)
def test_damage_that_is_no_attack_has_its_source_and_author(source, wearer, arena, field):
    damage = evaluate(wearer, gauntlet=field({"karp": KARP}), arena=arena).evidence.damage
    assert row_of(damage, source=source)["kos"] == damage["kos"].sum() == 1


def test_spikes_have_their_uptime_and_damage(arena, field):
    layer = member("Skarmory", "Keen Eye", "Spikes", "Peck")
    shoal = (
        FISH + member("Hoppip", "Chlorophyll", "Splash") + member("Spoink", "Own Tempo", "Splash")
    )
    evidence = evaluate(layer, gauntlet=field({"shoal": shoal}), arena=arena).evidence
    pace = row_of(evidence.pace)
    assert pace["spikes_on_team"] == 0 < pace["spikes_on_foe"] < 1
    assert row_of(evidence.damage, source="spikes")["dealt"] >= 1 / 8 - 0.01


def test_in_a_round_robin_what_one_team_deals_the_other_takes():
    result = round_robin(
        [EXAMPLES / "tss.txt", EXAMPLES / "offence.txt"], arena="engine", battles=30
    )
    evidence = result.evidence
    sums = evidence.damage.query("source == 'attack'").groupby("team")[["dealt", "taken"]].sum()
    assert list(sums["dealt"]) == pytest.approx(list(sums["taken"])[::-1])
    assert list(evidence.pace["turns"]) == pytest.approx([result.battles["turns"].mean()] * 2)
    assert len(evidence.telling) == 4
    for row in evidence.telling.itertuples():
        winner = row.side if row.result == "win" else 3 - row.side
        assert row.log.endswith(f"|win|p{winner}")
        assert row.turns == result.battles["turns"][row.battle] == row.log.count("|turn|")


def test_the_engine_and_its_log_give_the_same_tally(server):
    g1 = [opponent.team for opponent in load_gauntlet("g1", server).opponents]
    pairs = [*itertools.pairwise(g1[::3]), *generated_pairs("tally", 40)]
    sources = set()
    for seed, teams in enumerate(pairs):
        bout = begun(teams, seed, at_random=seed > 4)
        bout.finish()
        from_log = ledger_of(teams, bout.log())
        assert from_log.end_battle() == bout.battle.ledger.end_battle()
        tallies = tallies_of(from_log, teams)
        assert tallies == tallies_of(bout.battle.ledger, teams)
        sources |= {source for tally in tallies for _, source, _, _ in tally.taken}
    assert len(sources) == 7


def test_it_survives_saving_and_its_battles_can_be_watched(field, tmp_path):
    result = evaluate({"a/b": CHAMP}, gauntlet=field({"twin": CHAMP}), arena="engine", battles=20)
    result.save(tmp_path / "r.json")
    loaded = crucible.load(tmp_path / "r.json").evidence
    assert all(getattr(loaded, name).equals(getattr(result.evidence, name)) for name in TABLES)
    pages = loaded.save_replays(tmp_path / "watch")
    assert [page.name for page in pages] == ["1-a-b-loss.html", "1-a-b-win.html"]
    assert "Dynamic Punch" in pages[0].read_text(encoding="utf-8")


def test_with_no_team_ranked_every_table_is_empty(field):
    mewtwo = member("Mewtwo", "Pressure", "Psychic")
    evidence = evaluate(mewtwo, gauntlet=field({"karp": KARP}), arena="engine").evidence
    assert all(getattr(evidence, name).empty for name in TABLES)
    assert "kos" in evidence.pokemon.columns

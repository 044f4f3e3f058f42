"""Smogon's usage statistics, read by poke-env, in Gen 3's own names."""

import gzip
import json
import os
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from crucible.dex.stats import Stats
from crucible.errors import InputError, UsageError
from crucible.sets.library import SpeciesUsage
from crucible.teams import spelling
from crucible.util.files import user_path
from crucible.util.text import printable

if TYPE_CHECKING:
    from poke_env.data.smogon import PokemonUsageStats

MAX_BYTES = 100_000_000
LEAST_USAGE = 0.002  # Rarer species have too few players behind their figures.
LEAST_SHARE = 0.01  # The same, of a species' moves, items and spreads.

_ADVICE = "Give a file from the chaos folder of smogon.com/stats, such as gen3ou-1760.json."


def read_usage(path: str | os.PathLike[str]) -> dict[str, SpeciesUsage]:
    from poke_env.data.smogon import SmogonStats, SmogonStatsError

    if not isinstance(path, str | os.PathLike):
        raise UsageError(f"usage must be the path of a file. {_ADVICE}")
    try:
        stats = SmogonStats.from_json(_sets_only(_text_of(user_path(path))), month="2000-01")
    except OSError as error:
        reason = error.strerror or "it is damaged"
        raise InputError(f"Cannot read {path}: {reason}. {_ADVICE}") from error
    except (SmogonStatsError, ValueError, EOFError, RecursionError, zlib.error) as error:
        raise InputError(f"{path} is not usage statistics, or is cut short. {_ADVICE}") from error
    if not stats.battle_format.startswith("gen3"):
        raise InputError(f"{path} is for {printable(stats.battle_format)}, not Gen 3. {_ADVICE}")
    known = (row for row in stats.pokemon.values() if row.id in spelling.SPECIES)
    found = {spelling.SPECIES[row.id]: _habits(row) for row in known if row.usage >= LEAST_USAGE}
    usable = {name: each for name, each in sorted(found.items()) if all(vars(each).values())}
    if not usable:
        raise InputError(f"{path} has no Gen 3 set in it. {_ADVICE}")
    return usable


def _text_of(path: Path) -> str:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES // 10**6} MB. {_ADVICE}")
    return data.decode(json.detect_encoding(data))


def _sets_only(text: str) -> str:
    """poke-env refuses the older layout of two sections, and they are not used here."""
    document = json.loads(text)
    rows = document.get("data") if isinstance(document, dict) else None
    for row in rows.values() if isinstance(rows, dict) else ():
        if isinstance(row, dict):
            row.update({"Checks and Counters": {}, "Teammates": {}})
    return json.dumps(document)


def _habits(row: "PokemonUsageStats") -> SpeciesUsage:
    spreads = {
        (spelling.NATURES[spelling.key(each.nature)], Stats(*each.evs)): share
        for each, share in row.spreads.items()
        if share >= LEAST_SHARE and spelling.key(each.nature) in spelling.NATURES
    }
    return SpeciesUsage(
        row.usage,
        _named(row.abilities, spelling.ABILITIES),
        _named(row.items, spelling.ITEMS),
        _named(row.moves, spelling.MOVES),
        dict(sorted(spreads.items())),
    )


def _named(shares: Mapping[str, float], names: Mapping[str, str]) -> dict[str, float]:
    common = (key for key in sorted(shares) if shares[key] >= LEAST_SHARE)
    return {names[key]: shares[key] for key in common if names.get(key)}

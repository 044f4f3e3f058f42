"""Gen 3's names as Showdown spells them, and the nearest name to a misspelt one."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

from crucible.dex.facts import FACTS, to_id
from crucible.dex.hidden_power import HIDDEN_POWER_TYPES

_CARTRIDGE_MOVES = {
    "faintattack": "Feint Attack",
    "hijumpkick": "High Jump Kick",
    "smellingsalt": "Smelling Salts",
    "vicegrip": "Vise Grip",
}
_NO_ITEM = dict.fromkeys(("noitem", "none", "nothing"), "")
_GENDER_SIGNS = str.maketrans("♀♂", "fm")


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """Showdown's id, but with accents and gender signs read as letters."""
    return to_id(unicodedata.normalize("NFKD", name).translate(_GENDER_SIGNS))


def by_key(names: Iterable[str]) -> dict[str, str]:
    return {key(name): name for name in names}


def suggestion(typed: str, names: Mapping[str, str]) -> str:
    """A sentence, with a space before it, that offers the nearest of `by_key` names; or ""."""
    nearest = difflib.get_close_matches(key(typed[:100]), names, n=1, cutoff=0.7)
    return f" Did you mean {names[nearest[0]]}?" if nearest else ""


def generation(format: str) -> int | None:
    match = re.match(r"gen([1-9])", format)
    return int(match[1]) if match else None


def _hidden_powers() -> dict[str, str]:
    return {
        prefix + key(type_name): f"Hidden Power {type_name}".strip()
        for prefix in ("hiddenpower", "hp")
        for type_name in (*HIDDEN_POWER_TYPES, "")
    }


SPECIES = by_key(
    forme
    for name, row in FACTS["species"].items()
    for forme in (name, *row.get("cosmeticFormes", ()))
)
# What players call them. A paste cannot use these, since Showdown would not read it.
SHORT_NAMES = {
    "Aerodactyl": ("aero",),
    "Alakazam": ("zam",),
    "Blissey": ("bliss",),
    "Breloom": ("loom",),
    "Celebi": ("bi", "cele"),
    "Charizard": ("zard",),
    "Claydol": ("clay", "dol"),
    "Cloyster": ("cloy",),
    "Dragonite": ("dnite", "nite"),
    "Dugtrio": ("dug", "duggy"),
    "Exeggutor": ("egg", "eggy"),
    "Forretress": ("forre", "forry"),
    "Gardevoir": ("garde",),
    "Gengar": ("gar",),
    "Gyarados": ("gyara",),
    "Hariyama": ("yama",),
    "Heracross": ("hera",),
    "Jirachi": ("jira", "rachi"),
    "Jolteon": ("jolt",),
    "Ludicolo": ("ludi",),
    "Machamp": ("champ",),
    "Magneton": ("mag",),
    "Marowak": ("wak",),
    "Medicham": ("cham", "medi"),
    "Metagross": ("gross", "meta"),
    "Milotic": ("milo",),
    "Moltres": ("molt",),
    "Porygon2": ("p2",),
    "Raikou": ("kou",),
    "Salamence": ("mence",),
    "Skarmory": ("skarm",),
    "Snorlax": ("lax",),
    "Starmie": ("mie",),
    "Suicune": ("cune",),
    "Swampert": ("pert",),
    "Tyranitar": ("tar", "ttar"),
    "Vaporeon": ("vap",),
    "Venusaur": ("venu",),
    "Zapdos": ("zap",),
}
SPOKEN_SPECIES = SPECIES | {short: name for name, own in SHORT_NAMES.items() for short in own}
MOVES = by_key(FACTS["moves"]) | _CARTRIDGE_MOVES | _hidden_powers()
ITEMS = by_key(FACTS["items"]) | _NO_ITEM
ABILITIES = by_key(FACTS["abilities"])
NATURES = by_key(FACTS["natures"])
TYPES = by_key([*FACTS["types"], "Fairy", "Stellar"])

"""A battle's log as Showdown's replay pages hold it, and a page that its viewer plays."""

import html
import re

# The viewer is a script on Showdown's site. It finds the log by these classes.
_PAGE = """<!DOCTYPE html>
<meta charset="utf-8">
<title>{title}</title>
<div class="wrapper replay-wrapper" style="max-width: 1180px; margin: 0 auto">
<input type="hidden" name="replayid" value="">
<div class="battle"></div>
<div class="battle-log"></div>
<div class="replay-controls"></div>
<div class="replay-controls-2"></div>
<h1 style="font-weight: normal; text-align: center">{title}</h1>
<script type="text/plain" class="battle-log-data">
{log}
</script>
</div>
<script src="https://play.pokemonshowdown.com/js/replay-embed.js"></script>
"""
_NOT_THE_BATTLE = ("|init|", "|title|", "|j|", "|l|", "|t:|", "|-message|")
_NOT_IN_A_NAME = re.compile(r"[|<>\[\],\\\x00-\x1f]")


def showdown_page(log: str, names: tuple[str, str]) -> str:
    """For a format that our own viewer cannot draw."""
    title = html.escape(f"{names[0]} vs. {names[1]}")
    return _PAGE.format(title=title, log=embedded(log, names))


def embedded(log: str, names: tuple[str, str]) -> str:
    """As a downloaded replay holds it. `log` calls the players "p1" and "p2", and this `names`."""
    first, second = (" ".join(_NOT_IN_A_NAME.sub(" ", name).split()) or "?" for name in names)
    players = {"p1": first, "p2": f"{second} (p2)" if second == first else second}
    return bare_log(log, players).replace("/", "\\/")


def bare_log(log: str, players: dict[str, str] | None = None) -> str:
    """The battle alone, with no clock time or other trace of the server."""
    lines = (_renamed(line, players or {"p1": "p1", "p2": "p2"}) for line in log.split("\n"))
    return "\n".join(line for line in lines if line and not line.startswith(_NOT_THE_BATTLE))


def _renamed(line: str, players: dict[str, str]) -> str:
    match line.split("|"):
        case ["", "player", side, name, *_] if name in players:
            return f"|player|{side}|{players[name]}|1|"
        case ["", "win", name]:
            return f"|win|{players[name]}"
    return re.sub(r"\|(p[12]): \1(?=\||$)", lambda side: f"|{side[1]}: {players[side[1]]}", line)

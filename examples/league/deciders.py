"""Two Deciders that need no key, and that read a Menu's notes and bag as a model might.

crucible league run --model examples/league/deciders.py:wary
"""


def wary(menu):
    """It attacks, and heals when it is nearly down or is told that the foe KOs it."""
    return _odds(menu, thrift=0)


def thrifty(menu):
    """Like `wary`, but the more potions it has, the sooner it heals."""
    return _odds(menu, thrift=0.05)


def _odds(menu, thrift):
    facts = [option.facts for option in menu.options]
    is_doomed = facts[0].get("threat") == "foe KOs you" and not any(map(_ends_it, facts))
    return {option.name: _wish(option, menu, thrift, is_doomed) ** 3 for option in menu.options}


def _ends_it(facts):
    return facts.get("KO") == "yes" and facts.get("order") == "you move first"


def _wish(option, menu, thrift, is_doomed):
    facts = option.facts
    if facts["kind"] == "move":
        damage = min(facts.get("damage", 0), 100) * facts.get("accuracy", 100) / 10_000
        return 0.5 + damage / (4 if "strikes" in facts else 2)
    health = facts["HP"] / facts["max HP"]
    if facts["kind"] != "item":
        matchup = float(facts.get("best matchup", "1x").split()[-1].removesuffix("x"))
        return 0.2 * health + 0.07 * matchup
    if "heals" not in facts or not option.name.endswith(menu.slots[0].name):
        return 0.1
    return max(0.9 - health + thrift * facts["left"] + 0.6 * is_doomed, 0.1)

"""A bot that looks one turn ahead, in battles that it guesses. Run it to see it play `rules`."""

import crucible

net, rules = crucible.pilot("net"), crucible.pilot("rules")


def choose(view, guesses=4):
    foe = "p2" if view.side == "p1" else "p1"
    chances = dict.fromkeys(view.options, 0.0)
    for seed in range(guesses):
        guess = view.sample(seed=f"{view.turn}/{seed}")
        reply = rules.choose(guess.view(foe)) if guess.options(foe) else None
        for option in guess.options(view.side):
            after = guess.copy()
            after.step(**{view.side: option, foe: reply})
            chances[option] += net.chance(after.view(view.side))
    return max(chances, key=chances.get)


def play(team, seed):
    battle = crucible.Battle(team, team, seed=seed)
    while battle.winner is None:
        p1, p2 = battle.view("p1"), battle.view("p2")
        battle.step(choose(p1) if p1.options else None, rules.choose(p2) if p2.options else None)
    return battle.winner


if __name__ == "__main__":
    print("The winner is", play("examples/offence.txt", seed=1))

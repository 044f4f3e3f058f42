"""Every interval and rating that crucible reports.

- `rates`: win rates and accuracies, with Wilson's interval, and against Teams that are guessed.
- `sequential`: paired differences, with verdicts that stay valid however often they are looked at.
- `equilibrium`: the mix of Teams that none of them beats.
- `contrasts`: ratios over shared seeds, and the effects of treatments that were given at random.
- `ratings`: Bradley-Terry ratings, with a bootstrap.
"""

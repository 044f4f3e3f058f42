"""Every interval and rating that crucible reports.

- `rates`: win rates and accuracies, with Wilson's interval.
- `prediction`: win rates against Teams whose sets are guessed.
- `regression`: the effects of treatments that were given at random.
- `sequential`: paired differences, with verdicts that stay valid however often they are looked at.
- `equilibrium`: the mix of Teams that none of them beats.
- `ratios`: ratios over shared seeds, with the jackknife.
- `ratings`: Bradley-Terry ratings, with a bootstrap.
"""

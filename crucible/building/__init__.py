"""Building a Team by hand, as the app's builder does. None of it needs Node or rules on legality.

- `editing`: one change to a set or a Team, which need not be whole. Start here.
- `choices`: what a field may be filled with, the most used first.
- `damage`: a member and a foe, attack by attack, and the goals that would change the outcome.
- `tuning`: the spreads that meet those goals.
- `slots`: who should join some teammates.
"""

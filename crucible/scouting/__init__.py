"""`scout` and `prepare`: what an opponent brings, what to bring against it, and how to play that.

Read `scout` first. `merging` works out which games were played with one Team, `completing` makes
legal Teams of what they showed, `team_rows` writes those down, and `habits` sets them beside the
field's. It returns `results`.

Then read `prepare`. `inputs` reads what it is given, and `rivals` are the Teams that may be met.
`choosing` races the user's leads and Teams against them, and `measuring` plays each matchup on
fresh dice. It returns a `preparation`, whose file is `records`, and whose words are in `outline`
and `plan_outline`.

`plans` explains one matchup. `foes` says what their Pokémon may have, `sheet` who switches in, and
`stakes` measures how much each Pokémon matters. `tables` gives a Sheet as figures, and `advice`,
`revenge`, `cautions`, `attrition` and `rolls` give it as Claims.
"""

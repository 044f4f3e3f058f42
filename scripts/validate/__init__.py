"""Whether the answers are right.

- Advice: `advice`, `flaws`, `designer`, `screening`, `gauntlet` and `review`.
- The reasons that advice gives: `claims`, and `reasons`, which makes some for it to check.
- Scouting: `scouting` and `new_teams`.
- The Pilots: `duels`, `matchups`, `calibration`, `habits`, `predictability`, `belief` and
  `set_coverage`. What they score where models are measured: `baselines`.
- The damage calculator: `calc`, `spread`.
- Statistics: `verdicts`, `intervals` and `arenas`.
- The program: `builds`, `smoke`, `examples`, `resuming` and `true_choices`.
"""

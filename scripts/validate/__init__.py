"""Whether the answers are right.

- Advice: `advice`, `flaws`, `designer`, `screening`, `gauntlet`, `review` and `review_samples`.
- The reasons that advice gives: `claims`.
- Scouting: `scouting` and `new_teams`.
- The Pilots: `calibration`, `habits`, `predictability`, `belief` and `set_coverage`.
- The damage calculator: `calc`, `spread`.
- Statistics: `verdicts`, `intervals` and `arenas`.
- The program: `builds`, `smoke`, `examples`, `resuming` and `true_choices`.
"""

"""Training `net` by self-play, with `python -m scripts.train`. docs/training.md explains it.

- `run`: the loop, its checkpoints and its log. `config` and `config.toml`: all that decides a run.
- `self_play`: battles, into a Batch. `teams`: who plays them. `actors`: their processes.
- `ppo`: learning from a Batch, with the optimiser in `soap`.
- `model`: the network's layers. `export`: those layers as the graphs that play.

`refit` ships the weights and fits what rests on them, such as `search`'s `margins`. `tune_rules`
fits the numbers of `rules`.

Only `ppo` and `soap` import torch, so that the actors start quickly.
"""

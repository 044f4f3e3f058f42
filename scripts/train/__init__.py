"""Training `net` by self-play. scripts/train_net.py starts it, and docs/training.md explains it.

- `run`: the loop, its checkpoints and its log. `config` and `config.toml`: all that decides a run.
- `self_play`: battles, into a Rollout. `teams`: who plays them. `trials`: the learning curve.
- `ppo`: learning from a Rollout, with the optimiser in `soap`.
- `model`: the network's layers. `export`: those layers as the graphs that play.

Only `ppo` and `soap` import torch, so that the actors start quickly.
"""

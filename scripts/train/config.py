"""A run's configuration. config.toml explains each field, and has the long run's values."""

import tomllib
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt

LONG_RUN = Path(__file__).with_name("config.toml")

Schedule = Annotated[list[tuple[float, float]], Field(min_length=1)]
Share = Annotated[float, Field(ge=0, le=1)]


class Config(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    seed: int
    until: PositiveFloat

    battles: PositiveInt
    battles_a_pairing: PositiveInt
    lag: PositiveInt
    sampling: PositiveFloat

    gamma: Share
    gae_lambda: Share
    value_lambda: Share
    clip_coef: Share
    ent_coef: Schedule
    vf_coef: float
    critic_coef: float
    foe_switch_coef: float

    update_epochs: PositiveInt
    minibatch_size: PositiveInt
    learning_rate: Schedule
    warmup_updates: PositiveInt
    weight_decay: float
    averaging: Share

    checkpoint_every: PositiveFloat
    trial_every: PositiveFloat
    trial_battles: PositiveInt


def read_config(path: Path) -> Config:
    return Config(**tomllib.loads(path.read_text(encoding="utf-8")))


def scheduled(schedule: Schedule, decisions: int) -> float:
    millions, values = zip(*schedule, strict=True)
    return float(np.interp(decisions / 1e6, millions, values))

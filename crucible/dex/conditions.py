"""Major status and weather. The values are Showdown's names for them."""

from enum import Enum


class Status(Enum):
    NONE = ""
    BURN = "brn"
    FREEZE = "frz"
    PARALYSIS = "par"
    POISON = "psn"
    TOXIC = "tox"
    SLEEP = "slp"


class Weather(Enum):
    NONE = ""
    HAIL = "hail"
    RAIN = "raindance"
    SAND = "sandstorm"
    SUN = "sunnyday"

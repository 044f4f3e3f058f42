"""What players call the effects that a `SideView` has a flag for."""

from typing import Final

ON_POKEMON: Final = {
    "substitute": "Substitute",
    "confused": "Confused",
    "seeded": "Leech Seed",
    "cursed": "Cursed",
    "held": "Trapped",
    "bound": "Bound",
    "rooted": "Ingrain",
    "taunted": "Taunt",
    "encored": "Encore",
    "drowsy": "Yawn",
    "recharging": "Recharging",
}
ON_SIDE: Final = {
    "reflect": "Reflect",
    "light_screen": "Light Screen",
    "safeguard": "Safeguard",
    "mist": "Mist",
    "wish": "Wish",
}

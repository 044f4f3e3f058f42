"""Which Effect each move has. A move that is not here does just what its row says."""

from crucible.dex.moves import ALL_MOVES
from crucible.engine.effect import define
from crucible.engine.moves import (
    attacks,
    calling,
    copying,
    delayed,
    field,
    healing,
    hexes,
    long,
    shelter,
    stages,
    theft,
)


def define_all() -> None:
    define(attacks.Pursuit(), "Pursuit")
    define(attacks.FocusPunch(), "Focus Punch")
    define(attacks.Counter(), "Counter", "Mirror Coat")
    define(attacks.Revenge(), "Revenge")
    define(attacks.FakeOut(), "Fake Out")
    define(attacks.Endeavor(), "Endeavor")
    define(attacks.Snore(), "Snore")
    define(attacks.DreamEater(), "Dream Eater")
    define(attacks.SmellingSalts(), "Smelling Salts")
    define(attacks.Thunder(), "Thunder")
    define(attacks.WeatherBall(), "Weather Ball")
    define(attacks.Magnitude(), "Magnitude")
    define(attacks.Present(), "Present")
    define(attacks.Psywave(), "Psywave")
    define(attacks.TripleKick(), "Triple Kick")
    define(attacks.BeatUp(), "Beat Up")
    define(attacks.FuryCutter(), "Fury Cutter")
    define(attacks.Rage(), "Rage")
    define(attacks.TriAttack(), "Tri Attack")
    define(attacks.JumpKick(), "Jump Kick", "High Jump Kick")

    define(long.Charging(), *[move.name for move in ALL_MOVES if move.charges])
    define(long.Rampage(), "Thrash", "Outrage", "Petal Dance")
    define(long.Rollout(), "Rollout", "Ice Ball")
    define(long.Uproar(), "Uproar")
    define(long.Bide(), "Bide")

    define(delayed.Wish(), "Wish")
    define(delayed.Yawn(), "Yawn")
    define(delayed.PerishSong(), "Perish Song")
    define(delayed.FutureSight(), "Future Sight", "Doom Desire")

    define(healing.Recover(), "Recover", "Soft-Boiled", "Milk Drink", "Slack Off")
    define(healing.Moonlight(), "Moonlight", "Morning Sun", "Synthesis")
    define(healing.Rest(), "Rest")
    define(healing.Refresh(), "Refresh")
    define(healing.HealBell(), "Heal Bell", "Aromatherapy")
    define(healing.PainSplit(), "Pain Split")
    define(healing.Ingrain(), "Ingrain")
    define(healing.Stockpile(), "Stockpile")
    define(healing.Swallow(), "Swallow")
    define(healing.SpitUp(), "Spit Up")

    define(shelter.Protect(), "Protect", "Detect")
    define(shelter.Endure(), "Endure")
    define(shelter.Substitute(), "Substitute")
    define(shelter.MagicCoat(), "Magic Coat")
    define(shelter.Snatch(), "Snatch")
    define(shelter.Reflect(), "Reflect")
    define(shelter.LightScreen(), "Light Screen")
    define(shelter.Safeguard(), "Safeguard")
    define(shelter.Mist(), "Mist")
    define(shelter.BrickBreak(), "Brick Break")
    define(shelter.MudSport(), "Mud Sport")
    define(shelter.WaterSport(), "Water Sport")

    define(field.Spikes(), "Spikes")
    define(field.RapidSpin(), "Rapid Spin")
    define(field.Roar(), "Roar", "Whirlwind")
    define(field.MeanLook(), "Mean Look", "Block", "Spider Web")
    define(field.BatonPass(), "Baton Pass")

    define(stages.Curse(), "Curse")
    define(stages.BellyDrum(), "Belly Drum")
    define(stages.Haze(), "Haze")
    define(stages.PsychUp(), "Psych Up")
    define(stages.Memento(), "Memento")
    define(stages.Minimize(), "Minimize")
    define(stages.DefenseCurl(), "Defense Curl")
    define(stages.Charge(), "Charge")
    define(stages.FocusEnergy(), "Focus Energy")
    define(stages.Foresight(), "Foresight", "Odor Sleuth")
    define(stages.LockOn(), "Lock-On", "Mind Reader")

    define(hexes.LeechSeed(), "Leech Seed")
    define(hexes.Nightmare(), "Nightmare")
    define(hexes.Attract(), "Attract")
    define(hexes.Taunt(), "Taunt")
    define(hexes.Torment(), "Torment")
    define(hexes.Encore(), "Encore")
    define(hexes.Disable(), "Disable")
    define(hexes.Imprison(), "Imprison")
    define(hexes.Spite(), "Spite")
    define(hexes.Grudge(), "Grudge")
    define(hexes.DestinyBond(), "Destiny Bond")

    define(calling.SleepTalk(), "Sleep Talk")
    define(calling.Metronome(), "Metronome")
    define(calling.Assist(), "Assist")
    define(calling.NaturePower(), "Nature Power")
    define(calling.MirrorMove(), "Mirror Move")

    define(copying.Mimic(), "Mimic")
    define(copying.Sketch(), "Sketch")
    define(copying.Transform(), "Transform")
    define(copying.RolePlay(), "Role Play")
    define(copying.SkillSwap(), "Skill Swap")
    define(copying.Conversion(), "Conversion")
    define(copying.Conversion2(), "Conversion 2")
    define(copying.Camouflage(), "Camouflage")

    define(theft.KnockOff(), "Knock Off")
    define(theft.Thief(), "Thief", "Covet")
    define(theft.Trick(), "Trick")
    define(theft.Recycle(), "Recycle")

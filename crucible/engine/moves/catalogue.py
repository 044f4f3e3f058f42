"""Which Effect each move has. A move that is not here does just what its row says."""

from crucible.dex.moves import ALL_MOVES
from crucible.engine.effect import define
from crucible.engine.moves import (
    attacks,
    calling,
    copying,
    delayed,
    disruption,
    field,
    healing,
    long,
    protection,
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
    define(attacks.PayDay(), "Pay Day")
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
    define(healing.HealBell(), "Heal Bell")
    define(healing.Aromatherapy(), "Aromatherapy")
    define(healing.PainSplit(), "Pain Split")
    define(healing.Ingrain(), "Ingrain")
    define(healing.Stockpile(), "Stockpile")
    define(healing.Swallow(), "Swallow")
    define(healing.SpitUp(), "Spit Up")

    define(protection.Protect(), "Protect", "Detect")
    define(protection.Endure(), "Endure")
    define(protection.Substitute(), "Substitute")
    define(protection.MagicCoat(), "Magic Coat")
    define(protection.Snatch(), "Snatch")
    define(protection.Reflect(), "Reflect")
    define(protection.LightScreen(), "Light Screen")
    define(protection.Safeguard(), "Safeguard")
    define(protection.Mist(), "Mist")
    define(protection.BrickBreak(), "Brick Break")
    define(protection.MudSport(), "Mud Sport")
    define(protection.WaterSport(), "Water Sport")

    define(field.Spikes(), "Spikes")
    define(field.RapidSpin(), "Rapid Spin")
    define(field.Roar(), "Roar", "Whirlwind")
    define(field.MeanLook(), "Mean Look", "Block", "Spider Web")
    define(field.Splash(), "Splash")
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

    define(disruption.LeechSeed(), "Leech Seed")
    define(disruption.Nightmare(), "Nightmare")
    define(disruption.Attract(), "Attract")
    define(disruption.Taunt(), "Taunt")
    define(disruption.Torment(), "Torment")
    define(disruption.Encore(), "Encore")
    define(disruption.Disable(), "Disable")
    define(disruption.Imprison(), "Imprison")
    define(disruption.Spite(), "Spite")
    define(disruption.Grudge(), "Grudge")
    define(disruption.DestinyBond(), "Destiny Bond")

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
    define(theft.Thief(), "Thief")
    define(theft.Covet(), "Covet")
    define(theft.Trick(), "Trick")
    define(theft.Recycle(), "Recycle")

"""Showdown's protocol, retold turn by turn in plain English."""

from crucible.report.logs.narrator import narrate

__all__ = ["narrate"]

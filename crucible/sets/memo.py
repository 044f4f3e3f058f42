"""Results that outlive a battle. Each depends on its key alone, so it changes no choice."""

from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


def remember(memo: dict[Key, Value], key: Key, value: Value, most: int) -> Value:
    """Keep `value` and return it. A memo with `most` entries starts again, to bound its memory."""
    if len(memo) >= most:
        memo.clear()
    memo[key] = value
    return value

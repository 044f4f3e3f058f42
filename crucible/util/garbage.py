"""How often Python looks for garbage, in the processes that are crucible's own."""

import gc

# Young garbage, such as a finished battle, is cheapest to free while it is still in the processor's
# cache. What lasts is mostly modules, the dex and memos, which Python would search again and again.
_THRESHOLDS = (3000, 30, 20)


def collect_sparingly() -> None:
    """Call it before the heavy imports. A library call never does, since the process is not its."""
    gc.set_threshold(*_THRESHOLDS)

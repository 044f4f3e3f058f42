"""Tools for working on crucible. Run one from the checkout: python -m scripts.validate.advice

- `build`: makes what is shipped. `train`: makes the Pilots' weights.
- `benchmarks`: time and memory. `validate`: whether the answers are right.
- `renew`: runs those two for the manual's figures.
- `common`: what those share.

`compile.py` alone is run as a file, since users run it too.
"""

from pathlib import Path

ROOT = Path(__file__).absolute().parents[1]
WEIGHTS = ROOT / "crucible" / "pilots" / "net" / "weights.npz"

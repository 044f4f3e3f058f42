"""The moves that do more than their row in the dex says, by mechanic. `catalogue` lists them."""

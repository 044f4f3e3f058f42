"""Teams against opponents, within a budget: what all advice is made from."""

"""`play` and `play_on`: a person against one of our Pilots, on the engine.

`starts` sets a battle up, `game` plays it a choice at a time, and `commentary` tells it.
"""

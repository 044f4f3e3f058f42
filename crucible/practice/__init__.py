"""`play` and `play_on`: a person against one of our Pilots, on the engine.

`game` sets a battle up and plays it a choice at a time, and `commentary` tells it.
"""

"""Rules on claims that a body is equivalent to a Python method, by differential testing.

It shares no generator and no comparison with the search that it scores.
"""

"""The Python side of `reprise equiv`: it builds scenarios, runs programs in them, and observes."""

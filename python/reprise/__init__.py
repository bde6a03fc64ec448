"""Write a rival for Reprise's experiments, and load their results."""

from .conversation import Adaptation, Allocation, Reduction, Statement, Stop
from .results import load

__all__ = ["Adaptation", "Allocation", "Reduction", "Statement", "Stop", "load"]

"""Operational testing: a partition by the profile, then one of its tests that has not run."""

import reprise

task = reprise.Allocation()
while task.left:
    partitions = list(task.left)
    weights = [task.profile[name] for name in partitions]
    [partition] = task.random.choices(partitions, weights if any(weights) else None)
    task.run(task.random.choice(task.left[partition]))

"""Runs the last `calls` tests, in order."""

import reprise

task = reprise.Allocation()
for test in list(task.partition)[-task.params["calls"] :]:
    task.run(test)

"""One pass, with the choices of `reprise adapt --search greedy --remove all`: the deepest and latest first."""

import reprise

task = reprise.Adaptation()
for statement in sorted(task.statements, key=lambda statement: (statement.depth, statement.id), reverse=True):
    task.remove([statement])

"""Delta debugging, with the choices of `reprise reduce --search ddmin`: later statements first."""

import reprise

task = reprise.Reduction()


def sweep(size: int) -> bool:
    """Tries to remove each run of `size` statements, and says whether any went."""
    left = task.left()[::-1]
    chunks = [left[start : start + size] for start in range(0, len(left), size)]
    return any([task.remove(chunk) for chunk in chunks if task.left(chunk)])


size, changed = len(task.statements), False
while size > 0:
    size = max(1, (min(size, len(task.left())) + 1) // 2)
    changed |= sweep(size)
    if size == 1:
        break
while changed:
    changed = sweep(1)

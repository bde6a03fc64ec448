"""A queue with a fault: it always says that nobody waits."""

SETTINGS: dict[str, bool] = {}


class Line:
    def __init__(self) -> None:
        self.names: list[str] = []

    def join(self, name: str) -> bool:
        self.names.append(name)
        return True

    def serve(self) -> str:
        return self.names.pop(0)

    def waiting(self) -> int:
        return 0


def configure(name: str) -> None:
    SETTINGS[name] = True

"""An editor with an undo feature."""

import logging

log = logging.getLogger(__name__)


class Editor:
    def __init__(self):
        self.text = ""
        self.history = []

    def type(self, more):
        log.debug("typed %s", more)
        self.history.append(self.text)
        self.text += more

    def undo(self):
        """Takes the last edit back."""
        self.text = self.history.pop()

    def shout(self):
        self.text = self.text.upper()

    def clear(self):
        self.text = ""

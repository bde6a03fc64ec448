import pytest
from editor import Editor


@pytest.fixture
def editor():
    editor = Editor()
    editor.type("a")
    return editor


@pytest.mark.parametrize("more", ["b", ""])
def test_type(editor, more):
    editor.type(more)
    assert editor.text == "a" + more


def test_undo(editor):
    editor.undo()
    assert editor.text == ""


def test_shout(editor):
    editor.shout()
    assert editor.text == "A"


def test_log(editor, caplog):
    caplog.set_level("DEBUG")
    editor.type("b")
    assert caplog.messages == ["typed b"]

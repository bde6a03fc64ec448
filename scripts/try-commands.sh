# Has the `reprise` on the PATH run a bundled experiment and each direct command, in this folder.
expect() {
    wanted=$1
    shift
    reprise "$@" >output
    grep -qF -- "$wanted" output || { cat output && echo "reprise $*: no \"$wanted\"" && false; } >&2
}

expect covrel run covrel --scale quick --set repetitions=2
expect 'self.remove(' equiv java.util.Stack --method 'pop()' --budget 2000

mkdir project
cat >project/notes.py <<'END'
def add(notes, history, text):
    history.append(text)
    notes.append(text)
END
cat >project/test_notes.py <<'END'
from notes import add

def test_add():
    notes = []
    add(notes, [], "a")
    assert notes == ["a"]

def test_history():
    history = []
    add([], history, "a")
    assert history == ["a"]
END
expect '-    history.append(text)' adapt project --target notes.py --sacrifice test_history

printf 'def test_sum():\n    unused = 1\n    assert 1 + 1 == 3\n' >project/test_sum.py
expect '"text": "unused = 1"' reduce project/test_sum.py --test test_sum --json

expect tests_to_max_reliability allocate "$(reprise subjects path measured-suites)/toolz-0.12.1" --json

printf 'starting up\nreading the settings\nopening the port\nready for requests\nshutting down\n' >good.log
grep -v settings good.log >bad.log
expect '"deletion"' explain bad.log --passing good.log --json

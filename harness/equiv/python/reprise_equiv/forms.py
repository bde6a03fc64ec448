"""The ways in which Python writes an operation, with `{0}`, `{1}`, … for its operands."""

from __future__ import annotations

from typing import NamedTuple


class Form(NamedTuple):
    text: str
    #: The member that it calls on its first operand, or its own name.
    member: str
    arity: int
    has_receiver: bool = True
    is_statement: bool = False
    #: For each operand after a receiver, the kinds that it may have; None for any.
    hints: tuple[list[str] | None, ...] = ()


def _table(rows: str) -> list[Form]:
    """A row is a member, a form, and after a bar the kinds of the further operands, with `?` for any."""
    forms = []
    for row in rows.strip().splitlines():
        member, _, rest = row.strip().partition(" ")
        text, _, kinds = rest.partition("  | ")
        hints = tuple(None if kind == "?" else kind.split(",") for kind in kinds.split())
        is_statement = member.startswith(("__set", "__del")) or "= " in text.replace("== ", "") and "__i" in member
        forms.append(Form(text.strip(), member, 1 + len(hints), True, is_statement, hints))
    return forms


CONTAINER = _table("""
    __len__ len({0})
    __contains__ {1} in {0}  | ?
    __getitem__ {0}[{1}]  | item,int,str,list
    __getitem__ {0}[{1}:]  | int
    __getitem__ {0}[:{1}]  | int
    __getitem__ {0}[{1}:{2}]  | int int
    __getitem__ {0}[::-1]
    __iter__ list({0})
    __iter__ iter({0})
    __iter__ next(iter({0}))
    __iter__ sorted({0})
    __iter__ tuple({0})
    __iter__ set({0})
    __iter__ dict({0})
    __iter__ sum({0})
    __iter__ min({0})
    __iter__ max({0})
    __reversed__ reversed({0})
    __reversed__ next(reversed({0}))
    __add__ {0} + {1}  | ?
    __sub__ {0} - {1}  | ?
    __mul__ {0} * {1}  | ?
    __and__ {0} & {1}  | ?
    __or__ {0} | {1}  | ?
    __xor__ {0} ^ {1}  | ?
""")
ITERATOR = _table("""
    __next__ next({0})
    __iter__ list({0})
    __iter__ tuple({0})
    __iter__ sorted({0})
    __iter__ sum({0})
    __iter__ dict({0})
    __iter__ set({0})
    __iter__ min({0})
    __iter__ max({0})
""")
#: Only for the class under study, and for the target's own inputs.
CHANGING = _table("""
    __getitem__ {0}[:]
    __setitem__ {0}[{1}] = {2}  | item,int,str,list ?
    __setitem__ {0}[{1}:] = {2}  | int ?
    __setitem__ {0}[:{1}] = {2}  | int ?
    __setitem__ {0}[{1}:{2}] = {3}  | int int ?
    __setitem__ {0}[:] = {1}  | ?
    __delitem__ del {0}[{1}]  | item,int,str,list
    __delitem__ del {0}[{1}:]  | int
    __delitem__ del {0}[:{1}]  | int
    __delitem__ del {0}[{1}:{2}]  | int int
    __delitem__ del {0}[:]
    __iadd__ {0} += {1}  | ?
    __isub__ {0} -= {1}  | ?
    __imul__ {0} *= {1}  | int
    __ior__ {0} |= {1}  | ?
    __iand__ {0} &= {1}  | ?
    __ixor__ {0} ^= {1}  | ?
""")
OWN = _table("""
    __neg__ -{0}
    __pos__ +{0}
    __invert__ ~{0}
    __abs__ abs({0})
    __truediv__ {0} / {1}  | ?
    __floordiv__ {0} // {1}  | ?
    __mod__ {0} % {1}  | ?
    __divmod__ divmod({0}, {1})  | ?
    __str__ str({0})
    __fspath__ os.fspath({0})
    __int__ int({0})
    __float__ float({0})
    __round__ round({0})
    __floor__ math.floor({0})
    __ceil__ math.ceil({0})
    __trunc__ math.trunc({0})
    __pow__ {0} ** {1}  | int
    __lt__ max({0}, {1})  | ?
    __lt__ min({0}, {1})  | ?
    __copy__ copy.copy({0})
""")
STEPS = _table("""
    __add__ {0} + 1
    __sub__ {0} - 1
    __neg__ -{0}
""")
NUMBER = _table("""
    __add__ {0} + {1}  | int,float
    __sub__ {0} - {1}  | int,float
    __mul__ {0} * {1}  | int,float
    __floordiv__ {0} // {1}  | int
    __mod__ {0} % {1}  | int
    __truediv__ {0} / {1}  | int,float
    __abs__ abs({0})
    max max({0}, {1})  | int,float
    min min({0}, {1})  | int,float
    __float__ float({0})
    __int__ int({0})
    __str__ str({0})
""")
#: These give truth values, and serve only where the target does.
NUMBER_TESTS = _table("""
    __eq__ {0} == 0
    __gt__ {0} > 0
    __ge__ {0} >= 0
""")
TESTS = _table("""
    __bool__ not {0}
    __bool__ bool({0})
    __eq__ {0} == {1}  | ?
    __ne__ {0} != {1}  | ?
    __le__ {0} <= {1}  | ?
    __lt__ {0} < {1}  | ?
    __ge__ {0} >= {1}  | ?
    __gt__ {0} > {1}  | ?
""")
ITEM_TESTS = _table("""
    is {0} is None
    is {0} is not None
""")
ITEM_EQUALS = _table("__eq__ {0} == {1}  | item")
TRUTH = _table("""
    not not {0}
    and {0} and {1}  | bool
    or {0} or {1}  | bool
""")
ITEM = ["item"]
DISPLAYS = [
    Form("[{0}]", "list", 1, False, False, (ITEM,)),
    Form("({0}, {1})", "tuple", 2, False, False, (ITEM, ITEM)),
    Form("{{{0}: {1}}}", "dict", 2, False, False, (ITEM, ITEM)),
    Form("{{{0}}}", "set", 1, False, False, (ITEM,)),
    Form("[{0}, {1}]", "list", 2, False, False, (ITEM, ITEM)),
    Form("[]", "list", 0, False),
    Form("{{}}", "dict", 0, False),
]
ITERABLE, INDEX = ["list", "iterator"], ["int"]
#: For a target that gives an iterator, or a function over one.
ITERATOR_TOOLS = [
    Form("itertools.chain({0}, {1})", "chain", 2, False, False, (ITERABLE, ITERABLE)),
    Form("itertools.islice({0}, {1})", "islice", 2, False, False, (ITERABLE, INDEX)),
    Form("itertools.islice({0}, {1}, None)", "islice", 2, False, False, (ITERABLE, INDEX)),
    Form("zip({0}, {1})", "zip", 2, False, False, (ITERABLE, ITERABLE)),
    Form("enumerate({0})", "enumerate", 1, False, False, (ITERABLE,)),
]
PATH_TOOLS = [Form(f"os.{name}({{0}})", name, 1, False, False, (["str"],)) for name in ("fspath", "fsdecode")]
#: A text is seldom meant as a collection of its characters.
OVER_ITEMS = ("__iter__", "__reversed__")
COMPARISONS = {form.member for form in TESTS[2:]}

"""The operations that candidates may use, by the type of their first operand."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from . import forms
from .catalogue import Catalogue
from .forms import Form
from .survey import Kinds, Report, function_of
from .values import KINDS

NUMBERS = ("int", "float")
SCALAR_TYPES = ("item", "none", "bool", "str", "bytes", "function", "slice", *NUMBERS)
#: Their values say nothing that a reader would want.
NOISE = {"__hash__", "encode", "format", "format_map", "translate", "real", "imag", "conjugate", "mapping"}
#: The methods of built-in types that are worth a try on a value that is no input.
CHAINED = set("count index get keys values items join split strip lower upper replace startswith endswith pop".split())
#: Of Reprise's work, for each step and for each line of Python that it runs.
STEP_WORK, LINE_WORK = 5, 0.5


class Op(NamedTuple):
    form: Form
    name: str
    run: Callable[..., object]
    changes: bool
    work: int


def _cost(form: Form) -> int:
    """To read an attribute is half a call, and a form of two calls is not quite two."""
    return 1 if form.text == f"{{0}}.{form.member}" else 3 if form.text.startswith("next(") and "))" in form.text else 2


class Words:
    """Op 0 is the target."""

    def __init__(self, catalogue: Catalogue, target: Op, inputs: list[str], report: Report, kinds: Kinds) -> None:
        self._catalogue, self._inputs, self._kinds, self._report = catalogue, inputs, kinds, report
        self._result = report.result()
        self.ops = [target]
        self.banned: set[str] = set()
        self._types: dict[str, dict[str, Any]] = {}
        for kind in ["none", "bool", "int", "str", "item", *inputs]:
            self._add_type(kind, kind in ("list", "tuple", "set", "dict", "iterator") or self._iterates(kind))

    def _iterates(self, kind: str) -> bool:
        return kind not in SCALAR_TYPES and hasattr(self._catalogue.subject.classes.get(kind), "__iter__")

    def _add_type(self, kind: str, is_iterable: bool) -> None:
        is_number = kind in NUMBERS and self._result in NUMBERS
        is_result = self._result != "none" and (kind == self._result or "item" in (kind, self._result) or is_number)
        self._types.setdefault(
            kind,
            {
                "name": kind,
                "is_scalar": kind in SCALAR_TYPES,
                "is_iterable": is_iterable or kind in ("str", "bytes"),
                "can_return": is_result or kind == "none" and len(self._report.results) > 1,
            },
        )

    def types(self) -> list[dict[str, Any]]:
        return list(self._types.values())

    def free(self) -> list[dict[str, Any]]:
        catalogue, subject = self._catalogue, self._catalogue.subject
        own = [form for name in subject.names() for form in subject.calls(name) if not form.has_receiver]
        built = [path for path in self._kinds if path not in KINDS]
        own += [form for path in built for form in subject.constructors(path)]
        words = [self._word(form, "", "Own", 2) for form in own]
        is_question = self._result in SCALAR_TYPES and not self._report.changes_any
        if not is_question or not set(self._inputs) <= set(SCALAR_TYPES):
            # To ask a display what could be asked of its items is only a long way round.
            tier = "Utility" if is_question else "Helper"
            words += [
                self._word(form, "", tier, 1 + (form.text[0] == "{" and form.arity > 0)) for form in forms.DISPLAYS
            ]
        if any("path" in kinds for kinds in self._report.accepted):
            words += [self._word(form, "", "Helper", 2) for form in forms.PATH_TOOLS]
        if self._result == "iterator" or not catalogue.own and "list" in self._inputs:
            words += [self._word(form, "", "Helper", 2) for form in forms.ITERATOR_TOOLS]
        return [word for word in words if word]

    def on(self, kind: str) -> list[dict[str, Any]]:
        catalogue, tests = self._catalogue, self._result == "bool"
        is_own, is_input = kind == catalogue.own, kind in self._inputs
        plain: list[Form] = []
        cheap: list[Form] = []
        if kind in ("none", "function", "slice"):
            return []
        if kind == "bool":
            cheap = forms.TRUTH if tests else forms.TRUTH[: self._inputs.count("bool") > 0]
        elif kind == "item":
            cheap, plain = (forms.ITEM_TESTS, forms.ITEM_EQUALS) if tests else ([], [])
        elif kind in NUMBERS and not is_own:
            cheap = forms.STEPS + (forms.NUMBER_TESTS if tests else [])
            does_sums = self._result in NUMBERS or self._result in ("str", "tuple") or not self._iterates(catalogue.own)
            plain = forms.NUMBER if does_sums else forms.NUMBER[:2]
            plain = plain + (forms.TESTS[2:6] if tests else [])
        elif kind == "iterator":
            plain = [it for it in forms.ITERATOR if self._suits(it, kind)]
        else:
            plain = forms.CONTAINER + (forms.TESTS if tests else [])
            plain = plain + (forms.CHANGING if is_input or is_own else [])
            plain = plain + (forms.OWN if is_own or kind not in KINDS and not self._types[kind]["is_iterable"] else [])
            plain = [it for it in catalogue.supported(plain, kind) if self._suits(it, kind)]
            is_chosen = is_own or kind not in KINDS or is_input and (kind != "str" or not catalogue.own)
            plain = [it for it in catalogue.members(kind) if is_chosen or it.member in CHAINED] + plain
        tier = "Own" if is_own else "Operator" if kind in (*NUMBERS, "bool", "item") else "Chain"
        words = [self._word(form, kind, tier, _cost(form)) for form in plain]
        words += [self._word(form, kind, "Operator", 1) for form in cheap]
        return [word for word in words if word]

    def _suits(self, form: Form, kind: str) -> bool:
        is_near = kind == self._catalogue.own or kind in self._inputs
        if form.member == "__str__":
            return self._result in ("str", "bool", "tuple", "list", kind) or "str" in self._inputs
        if form.text == "tuple({0})":
            return self._result == "tuple"
        if form.member in forms.OVER_ITEMS and kind in ("str", "bytes"):
            return is_near and form.text == "list({0})"
        return is_near or form.member != "__mul__" or kind == "str" == self._result

    def tests_of_kind(self) -> list[dict[str, Any]]:
        """For conditions: whether an input that may have several types has its natural one."""
        words = []
        for kind in dict.fromkeys(self._inputs[self.ops[0].form.has_receiver :]):
            if kind in ("int", "str", "list", "dict") or kind in self._kinds:
                form = Form(f"isinstance({{0}}, {kind})", "isinstance", 1)
                words.append(self._word(form, kind, "Helper", 2))
        return [word for word in words if word]

    def _word(self, form: Form, kind: str, tier: str, cost: int) -> dict[str, Any] | None:
        catalogue, target = self._catalogue, self.ops[0].form
        name = catalogue.describe(form, kind)
        is_namesake = form.member == target.member and kind == (catalogue.own if target.has_receiver else "")
        if is_namesake and (form.arity == target.arity or form.member.startswith("__")):
            return None
        if name in self.banned or form.member in NOISE and tier != "Own":
            return None
        report = catalogue.survey(form, kind, self._kinds)
        result = report.result()
        # With nothing to give and nothing to change, it can only change the world outside.
        if result == "none" and not report.changes_any:
            return None
        if report.hazard or report.is_endless or not report.examples:
            return None
        if result not in KINDS and result not in catalogue.values.makers:
            derived = [(flavour, call) for flavour, own, call in report.examples if own == result]
            catalogue.surveyor.derived.setdefault(result, derived)
        self._add_type(result, report.is_iterable)
        accepts = [[kind]] * form.has_receiver
        accepts += [self._accepted(form, kind, kinds) for kinds in zip(*report.accepted)]
        work = int(STEP_WORK + LINE_WORK * min(report.lines, 5000))
        self.ops.append(Op(form, name, function_of(form, catalogue.scope), report.changes_any, work))
        return {
            "id": len(self.ops) - 1,
            "name": name,
            "form": form.text,
            "member": form.member,
            "accepts": accepts,
            "result": result,
            "cost": cost,
            "tier": tier,
            "has_receiver": form.has_receiver,
            "may_change": report.changes_first,
            "makes_object": report.gives_new_object and (not form.has_receiver or result != "item"),
        }

    def _accepted(self, form: Form, receiver: str, kinds: Kinds) -> list[str]:
        """Of what works in a place, what makes sense there."""
        if form.member in forms.COMPARISONS and receiver != "item":
            return [receiver, *(it for it in kinds if it in self._inputs and it != "item" and "item" not in kinds)]
        if kinds[0] == "item":
            others = [it for it in self._inputs[self.ops[0].form.has_receiver :] if it not in ("function", "slice")]
            is_default = form.has_receiver and form.arity > 2 or not form.has_receiver and form.member.isidentifier()
            others += ["bool"] * (self._result == "bool" and form.arity == 1 and not form.has_receiver)
            return ["item", "int", "tuple", *others, *["none"] * is_default, *["str"] * (self._catalogue.own == "str")]
        sensible = ["list" if it == "pairs" else it for it in kinds if it != "bool" or kinds[0] == "bool"]
        if "iterator" in kinds and kinds[0] == "str" and "str" not in self._inputs:
            sensible = [it for it in sensible if it != "str"]
        return [*dict.fromkeys(sensible), *["item"] * (not self._catalogue.own and kinds[0] in SCALAR_TYPES)]

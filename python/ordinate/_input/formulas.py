"""The terms of a formula. The parser sees only operators and stand-ins for the columns' names."""

import re
from collections.abc import Sequence

from .._errors import InputError, some_of
from ..extras import needs_extra
from .labels import near_match

_OPERATORS = r"\s+\-*/:^()~%"


def terms_of(formula: str, names: Sequence[str], aside: Sequence[int] = ()) -> list[list[int]]:
    """Each term as the positions of its columns. "." stands for all but those set `aside`."""
    if not isinstance(formula, str):
        raise TypeError(f"formula must be text, got {type(formula).__name__}")
    with needs_extra("community"):
        from formulaic import Formula
        from formulaic.errors import FormulaicError

    others = "+".join(f"v{j}" for j in range(len(names)) if j not in aside)
    longest_first = "|".join(map(re.escape, sorted(filter(None, names), key=len, reverse=True)))
    # A name may hold an operator, as body-site does.
    words = rf"`[^`]*`|%in%|(?:{longest_first})(?![^{_OPERATORS}])|[^{_OPERATORS}]+\(?"

    def stand_in(match: re.Match[str]) -> str:
        word, before = match[0], match.string[: match.start()].rstrip()
        if word == "%in%":  # The parser's own would add the outer term, as R's does not.
            if match.string[match.end() :].lstrip().startswith("("):
                raise InputError("%in% must be followed by a column: write the term with ':'")
            return ":"
        if word.isdecimal() and before.endswith(("^", "**")):
            return word
        if (name := word.strip("`")) in names:
            if names.count(name) > 1:
                raise InputError(f"the design has several columns named {name!r}")
            return f" v{names.index(name)} "
        if word in (".", "0", "1"):
            return f"({others})" if word == "." else word
        if word == "Condition(":
            raise InputError("a formula takes no Condition(...)", "condition")
        if word.endswith("("):
            raise InputError(f"a formula is never run, so make {word}...) a column of the design")
        written = re.match(r"[^\s+*/:^()~%]*", match.string[match.start() :])
        raise InputError(
            f"the formula names {name!r}, but the design has: {some_of(names, 30)}"
            + near_match([written[0] if written else name, name], names)
        )

    right = formula.strip().removeprefix("~")
    if "~" in right and not any("~" in name for name in names):
        raise InputError(f"the formula must be a right-hand side, such as 'a + b', got {formula!r}")
    plain = re.sub(words, stand_in, right)
    try:
        terms = [[str(factor) for factor in term.factors] for term in Formula(plain)]
    except FormulaicError, AttributeError, TypeError:
        terms = [[""]]
    terms = [term for term in terms if term != ["1"]]
    if not terms or not all(re.fullmatch(r"v\d+", factor) for term in terms for factor in term):
        raise InputError(f"the formula {formula!r} must be columns joined by + - * : / ^ and ( )")
    return [[int(factor[1:]) for factor in term] for term in terms]

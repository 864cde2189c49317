"""How the counts were prepared, in the words of a paper."""

from typing import Any

from ..display import listed

_SCALES = {
    "proportions": "counts were converted to proportions",
    "log1p": "counts were transformed by log(1 + x)",
    "clr": "counts were converted to centred log ratios, with a pseudocount of {:g}",
}


def preface_for(options: dict[str, Any]) -> str:
    steps = []
    if total := options["min_total"]:
        steps.append(f"samples with under {total:,.10g} counts were left out")
    if least := options["min_prevalence"]:
        some = least if least.isdecimal() else f"{100 * float(least):g}% of the"
        steps.append(f"features found in under {some} samples were left out")
    if depth := options["rarefy"]:
        steps.append(f"samples were rarefied to {depth:,} counts (seed {options['seed']})")
    if scale := options["normalize"]:
        steps.append(_SCALES[scale].format(options["pseudocount"]))
    text = listed(steps)
    return text and f"{text[0].upper()}{text[1:]}."

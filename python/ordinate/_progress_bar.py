"""The bar that `progress=True` draws on standard error."""

from typing import Any

from tqdm import tqdm


class ProgressBar:
    """One bar for each stage, wiped when the stage ends."""

    def __init__(self) -> None:
        self._bar: Any = None

    def __call__(self, stage: str, fraction: float) -> None:
        if self._bar is None:
            layout = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}"
            self._bar = tqdm(desc=stage, total=1, leave=False, miniters=0, bar_format=layout)
        self._bar.update(fraction - self._bar.n)
        if fraction == 1:
            self._bar.close()
            self._bar = None

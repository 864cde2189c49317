"""How long the report takes to write and to open, in Chromium with no graphics card."""

import shutil
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

import inputs
import ordinate
from harness import duration, main, race, row


def seconds_to_open(browser, path):
    """Until every figure is drawn, and the browser has shown that frame."""
    with browser.new_page() as page:
        start = time.perf_counter()
        page.goto(path.as_uri())
        page.wait_for_selector("body[aria-busy=false]")
        page.evaluate("new Promise(go => requestAnimationFrame(() => requestAnimationFrame(go)))")
        return time.perf_counter() - start


def opening():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        options = {
            "executable_path": shutil.which("chromium"),
            "args": ["--enable-unsafe-swiftshader"],
        }
        browser, path = driver.chromium.launch(**options), Path(folder, "report.html")
        for n in 100, 100_000:
            labels, rng = [f"sample{i}" for i in range(n)], np.random.default_rng(0)
            fit = ordinate.pca(inputs.measurements(n, 20), 10, labels=labels)
            about = pd.DataFrame(
                {"site": rng.choice(list("abcde"), n), "ph": rng.random(n)}, labels
            )
            times, _ = race({"": partial(fit.write, path, metadata=about, color="site")}, 3)
            opened = np.median([seconds_to_open(browser, path) for _ in range(3)])
            row(
                f"{n:,}",
                duration(times[""]),
                f"{path.stat().st_size / 1e6:.0f} MB",
                duration(opened),
            )


if __name__ == "__main__":
    main(opening, columns=("Points", "Writing", "Size", "Opening"))

import shutil

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import phosphobench as pb

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
SETTLED = """[...document.querySelectorAll('[data-figure]')].every(
    node => node.closest('[hidden]') || ['drawn', 'failed'].includes(node.dataset.state))"""


class Report:
    """A report in the browser, with what it has asked for and complained of."""

    def __init__(self, browser, path):
        self.url, self.requests, self.complaints = path.as_uri(), [], []
        self.page = page = browser.new_page(viewport={"width": 1400, "height": 900})
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("console", lambda message: self.complaints.append(message.text))
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.goto(self.url)
        self.settle()

    def settle(self):
        self.page.wait_for_function(SETTLED)

    def show(self, dataset):
        self.page.get_by_role("button", name=dataset, exact=True).dispatch_event("click")
        self.settle()

    def figure(self, title):
        return self.page.locator(f'figure[aria-label="{title}"]:visible')

    def choose(self, title, column, option):
        self.figure(title).locator(f'select[name="{column}"]').select_option(label=option)
        self.settle()

    def drawn(self, title, marks):
        """The data behind each of a figure's marks that a CSS selector finds."""
        return self.figure(title).locator(marks).evaluate_all("nodes => nodes.map(n => n.__data__.datum)")

    def draw_all(self):
        """Visit every tab, and return the figures' titles. Each must have data marks and fit its card."""
        for name in self.page.locator("[data-show]").all_text_contents()[::-1]:
            self.show(name)
        figures = self.page.locator("figure").evaluate_all(
            """nodes => nodes.map(node => ({
                title: node.ariaLabel,
                state: node.dataset.state,
                marks: node.querySelectorAll('svg .role-mark > *').length,
                broken: /NaN|undefined/.test(node.querySelector('svg').outerHTML),
                spills: node.scrollWidth > node.clientWidth}))"""
        )
        assert [
            f for f in figures if f["state"] != "drawn" or f["marks"] < 2 or f["broken"] or f["spills"]
        ] == []
        return {figure["title"] for figure in figures}


@pytest.fixture(scope="module")
def browser(unavailable):
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        unavailable("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def view(browser):
    """Opens a result's report. At the end, it must have asked for nothing and logged nothing."""
    opened = []

    def open_report(result):
        opened.append(Report(browser, result.folder / "report.html"))
        return opened[-1]

    yield open_report
    for report in opened:
        report.page.close()
        assert [url for url in report.requests if not url.startswith(("blob:", "data:"))] == [report.url]
        assert report.complaints == []


@pytest.fixture(scope="session")
def simulated(tmp_path_factory):
    """A run on a dataset of each kind, with quick methods."""
    return pb.run(
        datasets=["erbb-contexts:cell_lines=2", "erbb-insilico", "erbb-forecast"],
        methods=["correlation", "prior-only", "var-granger", "training-mean", "svd-regression"],
        out=tmp_path_factory.mktemp("simulated"),
        debug=True,
    )


@pytest.fixture(scope="session")
def experiment():
    """Makes samples in which each inhibitor halves the second and third node."""

    def make(nodes="ABCDE", lines=("L",), stimuli=("EGF", "HGF"), inhibitors=("Ai",), replicates=2):
        index = pd.MultiIndex.from_product(
            [lines, stimuli, ["DMSO", *inhibitors], [0, 5, 15, 30, 60], range(replicates)],
            names=["cell_line", "stimulus", "inhibitor", "time", "replicate"],
        )
        samples = index.to_frame(index=False).drop(columns="replicate")
        values = np.random.default_rng(0).lognormal(1, 0.05, (len(samples), len(nodes)))
        values[samples["inhibitor"] != "DMSO", 1:3] /= 2
        return samples.join(pd.DataFrame(values, columns=list(nodes)))

    return make

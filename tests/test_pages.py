"""The report's pages, opened from disk in headless Chromium."""

import os
import shutil
from pathlib import Path
from urllib.parse import urldefrag, urlparse
from urllib.request import url2pathname

import pytest
from playwright.sync_api import sync_playwright
from records import add_run

BROWSER = next(filter(None, map(shutil.which, ("chromium", "google-chrome", "chromium-browser"))), None)
pytestmark = pytest.mark.skipif(BROWSER is None, reason="Chromium is not on PATH")
HOSTILE = "<script>alert(1)</script>"


@pytest.fixture(scope="module")
def browser():
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # whom Chromium's sandbox refuses
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        yield playwright.chromium.launch(
            executable_path=BROWSER, args=flags, chromium_sandbox=not is_root and "CI" not in os.environ
        )


@pytest.fixture
def visit(browser, bench):
    for model, (score, seconds) in {"gamnet": (0.8, 1200), "cnn": (0.9, 9), "vgg16": (0.095, 80)}.items():
        add_run(score, model=model, seconds=seconds, classes=(HOSTILE, "=1+1"))
    add_run(0.7, model=HOSTILE, protocol="paper", budget="paper")
    assert bench("report", "--out", "मुद्रा (1)").status == 0
    context, problems = browser.new_context(offline=True), []
    page = context.new_page()
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", problems.append)
    page.on("dialog", problems.append)
    page.on("requestfailed", problems.append)
    page.on("request", lambda request: request.url.startswith(("file:", "data:")) or problems.append(request))

    def open_page(name):
        page.goto(name if name.startswith("file:") else Path("मुद्रा (1)", name).resolve().as_uri())
        return page

    yield open_page
    context.close()
    assert problems == []


def models(page):
    return [name.split()[0] for name in page.locator(".sortable tbody th:visible").all_inner_texts()]


def test_headings_sort_as_numbers_and_as_text(visit):
    page = visit("tasks/mudra.html")
    assert models(page)[:3] == ["cnn", "gamnet", "vgg16"]
    for heading, order in [
        ("Training", ["gamnet", "vgg16", "cnn"]),
        ("Training", ["cnn", "vgg16", "gamnet"]),
        ("Accuracy", ["cnn", "gamnet", "vgg16"]),
        ("Accuracy", ["vgg16", "gamnet", "cnn"]),
        ("Model", ["cnn", "gamnet", "vgg16"]),
    ]:
        page.locator(".sortable").first.get_by_role("button", name=heading).click()
        assert models(page)[:3] == order


def test_filters_hide_rows_and_empty_boards(visit):
    page = visit("tasks/mudra.html")
    page.get_by_role("searchbox").fill("GAM light")
    assert (models(page), page.locator(".board:visible").count()) == (["gamnet"], 1)
    page.get_by_role("searchbox").fill("")
    page.locator("select[name=Protocol]").select_option("paper")
    assert (models(page), page.locator("output").inner_text()) == ([HOSTILE], "1 of 4 entries")
    page.locator("select[name=Budget]").select_option("quick")
    assert models(page) == []


def test_every_link_leads_somewhere_and_every_page_fits_a_phone(visit):
    page = visit("index.html")
    page.set_viewport_size({"width": 360, "height": 740})
    pending, seen = [page.url], set()
    while pending:
        if (address := pending.pop()) not in seen:
            seen.add(address)
            assert Path(url2pathname(urlparse(address).path)).is_file()
            if address.endswith(".html"):
                visit(address)
                assert page.evaluate("document.documentElement.scrollWidth") <= 360, address
                links = [
                    urldefrag(link) for link in page.eval_on_selector_all("a", "all => all.map(a => a.href)")
                ]
                assert all(page.locator(f"#{anchor}").count() for _, anchor in links if anchor)
                pending += [link for link, _ in links if not link.startswith("https://doi.org/")]
    assert len([address for address in seen if address.endswith(".html")]) == 1 + 7 + 4


def test_a_runs_page_gives_its_command_and_its_classes_as_text(visit):
    page = visit("tasks/mudra.html")
    page.locator(".sortable a").first.click()
    assert "'model=cnn'" in page.locator(".command code").inner_text()
    assert page.locator("tbody th").all_inner_texts() == [HOSTILE, "=1+1"]
    assert page.locator("svg .count").all_text_contents() == ["90", "10", "10", "90"]
    assert page.locator("polyline.curve").count() == 4

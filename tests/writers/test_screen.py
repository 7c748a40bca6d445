"""The HTML in a real browser."""

import base64
import io
import re
import shutil

import pandas as pd
import pypdf
import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

import reportgen
from benchmarks import workloads
from reportgen.verify.opening import open_report

pytestmark = pytest.mark.skipif(
    not shutil.which("chromedriver"), reason="Chromium is not installed"
)
FRAME = workloads.blocks(300, 2)
VALUES = FRAME.pivot(index="instance", columns="algorithm", values="cost")
TABLE = "#values-cost--values"
SOME = [f"solver{j}" for j in range(4)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    spec = reportgen.Spec(
        results=[FRAME],
        measures={"cost": {"direction": "minimize"}},
        hypotheses=[{"id": "h", "algorithm": "a0", "against": "a1", "p0": 0.5}],
        analyses=["comparison", "binomial_test"],
    )
    return reportgen.build(spec, tmp_path_factory.mktemp("screen"), ["html"]).folder


@pytest.fixture(scope="module")
def wide(tmp_path_factory):
    """On the instance with the optimum 1000 n, algorithm j finds 1000 n + 7 + j."""
    rows = [
        ("a" if n < 4 else "b", f"p{n}", f"solver{j}", 1000 * n, 1000 * n + 7 + j, "ok")
        for n in range(1, 17)
        for j in range(33)
    ]
    frame = pd.DataFrame(
        rows, columns=["dataset", "instance", "algorithm", "optimum", "cost", "status"]
    )
    frame.loc[(frame.instance == "p7") & (frame.algorithm == "solver0"), "status"] = "timeout"
    spec = reportgen.Spec(
        results=[frame],
        solved=["ok"],
        measures={"cost": {"direction": "minimize", "accept": ["timeout"]}},
        analyses=[{"kind": "comparison", "show": ["against"], "algorithms": SOME}],
    )
    return reportgen.build(spec, tmp_path_factory.mktemp("wide"), ["html"]).folder


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    for flag in (
        "--headless",
        "--no-sandbox",
        "--disable-dev-shm-usage",
        "--disable-smooth-scrolling",
    ):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


class Page:
    def __init__(self, browser, folder, width=1280, scripts=True):
        self.browser = browser
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not scripts})
        browser.get("about:blank")
        browser.get((folder / "report.html").as_uri())

    def one(self, selector):
        return self.browser.find_element("css selector", selector)

    def each(self, selector, expression="e.textContent"):
        code = f"return [...document.querySelectorAll(arguments[0])].map(e => {expression})"
        return self.browser.execute_script(code, selector)

    def box(self, selector):
        return self.each(selector, "e.getBoundingClientRect().toJSON()")[0]

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()


def test_the_five_worst_instances_are_found_by_keyboard_and_one_by_its_name(browser, folder):
    page, names = Page(browser, folder), f"{TABLE} tbody tr:not([hidden]) td:first-child"
    page.one(f"{TABLE} th:nth-child(2) button").send_keys(Keys.ENTER, Keys.ENTER)
    assert page.each(names)[:5] == VALUES.a0.nlargest(5).index.tolist()
    page.one(f"{TABLE} th:nth-child(4) button").send_keys(Keys.ENTER)
    assert page.each(names)[0] == (VALUES.a1 / VALUES.a0).idxmin()
    page.one(f"{TABLE} input").send_keys("I217")
    assert (page.each(names), page.one(f"{TABLE} output").text) == (["i217"], "1 of 300 rows")
    assert not browser.get_log("browser")


@pytest.mark.parametrize("width", [360, 1280])
@pytest.mark.parametrize("scripts", [True, False])
def test_the_page_is_whole_and_legible(browser, folder, width, scripts):
    page = Page(browser, folder, width, scripts)
    assert len(page.each(f"{TABLE} tbody tr")) == 300
    assert bool(page.each("button")) == scripts
    assert page.each("html", "e.scrollWidth")[0] <= width
    assert max(page.each("figure img", "e.getBoundingClientRect().right")) <= width
    if scripts and width < 600:
        page.each(".enlarge button", "e.click()")
    if scripts or width > 600:
        assert min(page.each("figure img", "e.width")) * 7 / (6.3 * 72) >= 10
    assert all(
        page.each(".scroll", "e.tabIndex == 0 && getComputedStyle(e).backgroundImage != 'none'")
    )
    assert set(page.each("main a", "getComputedStyle(e).textDecorationLine")) == {"underline"}
    page.each(f"{TABLE} .scroll", "(e.scrollIntoView(), e.scrollTo(999, 3000))")
    frame = page.box(f"{TABLE} .scroll")
    assert page.box(f"{TABLE} thead")["top"] == pytest.approx(frame["top"], abs=2)
    assert page.box(f"{TABLE} tbody td")["left"] >= frame["left"] - 1
    contents = page.box(".jump a" if width < 1000 else "nav")
    assert contents["height"] and 0 <= contents["top"] < 800


def test_the_contents_are_three_keys_away_and_back_returns_to_the_link(browser, folder):
    page = Page(browser, folder)
    page.press(Keys.TAB, Keys.TAB, Keys.ENTER, Keys.TAB)
    assert browser.switch_to.active_element.get_dom_attribute("href") == "#findings"
    link = page.one("#findings a")
    link.send_keys(Keys.ENTER)
    browser.back()
    WebDriverWait(browser, 5).until(lambda _: browser.switch_to.active_element == link)


def test_gaps_are_shown_sorted_and_filtered_and_the_order_comes_back(browser, wide):
    page, table = Page(browser, wide), f"{TABLE} tbody tr:not([hidden])"
    names, header = f"{table} td:nth-child(2)", f"{TABLE} th:nth-child(3) button"
    at_first = page.each(names)
    page.one(f"{TABLE} [type=search]").send_keys("7007 B")
    assert page.each(f"{table} td:nth-child(3)") == ["7,007‡"]
    page.one(f"{TABLE} [type=search]").send_keys(Keys.CONTROL, "a", Keys.NULL, Keys.DELETE)
    page.one(f"{TABLE} [type=checkbox]").send_keys(Keys.SPACE)
    page.one(header).send_keys(Keys.ENTER, Keys.ENTER)
    assert page.each(f"{table} td:nth-child(3)")[0] == "0.70%" and page.each(names)[0] == "p1"
    page.one(header).send_keys(Keys.ENTER)
    assert page.each(names) == at_first
    page.one("#comparison--against th:nth-last-child(4) button").send_keys(Keys.ENTER)
    assert page.each("#comparison--against tbody td:last-child")[0] == "reference"
    assert "fractions" in page.one("#comparison--against a[download]").text
    assert page.one(f"{TABLE} a[download]").text == "CSV"
    assert len(page.each("#downloads .about")) == len(page.each("#downloads li"))


@pytest.mark.parametrize("scripts", [True, False])
def test_a_wide_table_keeps_its_names_when_swiped_and_its_columns_when_printed(
    browser, wide, scripts
):
    page = Page(browser, wide, 360, scripts)
    page.each(f"{TABLE} .scroll", "(e.scrollIntoView({block: 'center'}), e.scrollTo(999, 0))")
    name = page.box(f"{TABLE} tbody td:nth-child(2)")
    at = "return document.elementFromPoint(arguments[0], arguments[1]).textContent"
    assert browser.execute_script(at, name["x"] + 4, name["y"] + 4) == "p1"
    printed = base64.b64decode(browser.execute_cdp_cmd("Page.printToPDF", {})["data"])
    text = "".join(one.extract_text() for one in pypdf.PdfReader(io.BytesIO(printed)).pages)
    assert "16,039" in re.sub(r"\s", "", text)
    assert not page.each(".part, .is-split")


def test_a_dark_scheme_is_followed(browser, folder):
    page = Page(browser, folder)
    for scheme, is_dark in (("dark", True), ("light", False)):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        ink, paper, key = (
            int(re.search(r"\d+", page.each(selector, f"getComputedStyle(e).{colour}")[0])[0])
            for selector, colour in (
                ("p", "color"),
                ("html", "backgroundColor"),
                (".key", "backgroundColor"),
            )
        )
        assert (ink > 200 and paper < 50) if is_dark else (ink < 50 and paper > 200)
        assert key == paper


def test_the_first_key_skips_to_the_report_and_the_current_section_is_marked(browser, folder):
    page = Page(browser, folder)
    page.press(Keys.TAB)
    assert browser.switch_to.active_element.text == "Skip to the report"
    page.press(Keys.ENTER)
    assert browser.switch_to.active_element.tag_name == "main"
    page.one("nav a[href='#methods']").send_keys(Keys.ENTER)
    WebDriverWait(browser, 5).until(
        lambda _: page.each("[aria-current]", "e.hash") != ["#findings"]
    )
    assert page.each("[aria-current]", "e.hash")[0].startswith("#methods")


def test_a_point_tells_its_instance(browser, folder):
    page = Page(browser, folder)
    page.one("[data-points]").send_keys(Keys.RIGHT)
    assert page.one("[data-points] + p").text == VALUES.a0.idxmin()
    page.one("[data-points]").send_keys(Keys.LEFT)
    assert page.one("[data-points] + p").text == VALUES.a0.idxmax()
    ring, image = page.box(".ring"), page.box("[data-points] img")
    page.press(Keys.RIGHT)
    offset = [
        ring[at] + 9 - image[at] - image[size] / 2 for at, size in (("x", "width"), ("y", "height"))
    ]
    page.each("[data-points]", "e.scrollIntoView({block: 'center'})")
    ActionChains(browser).move_to_element_with_offset(
        page.one("[data-points] img"), *offset
    ).perform()
    assert page.one("[data-points] + p").text == VALUES.a0.idxmax()


def test_the_text_links_to_the_downloads_which_excel_can_read(browser, folder):
    page = Page(browser, folder)
    assert page.each("a.file", "document.getElementById(e.hash.slice(1)).download") == [
        "spec.yaml",
        "results.json",
        "data.csv",
    ]
    table = open_report(folder / "report.html").files["values-cost--values.csv"]
    assert table.startswith(b"\xef\xbb\xbf") and "γ" in table.decode()

"""The HTML in a real browser."""

import shutil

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

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from pumgnn.experiments.questions import questions

pytestmark = pytest.mark.xdist_group("browser")

TRAINED = "?dataset=synthetic&epochs=40&run=1"
PAGES = {
    TRAINED + "&node=5": "gradient × input",
    "pool" + TRAINED: "The pool at epoch 40",
    "embeddings" + TRAINED: "PCA of the embedding at epoch 40",
    "playground?epochs=20": "After 20 epochs",
    "learn?lesson=2": "Lock in my guess",
    "experiments": "Ours ± s.d.",
    "data": "Try the sample",
    "glossary": "Censoring correction",
}


def button(page, name):
    return page.get_by_role("button", name=name)


def click_point(page, point):
    point.scroll_into_view_if_needed()
    page.wait_for_timeout(1000)
    box = point.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=4)
    page.wait_for_timeout(300)
    page.mouse.down()
    page.mouse.up()


VIEWS_OF_COMPARE = ("pool", "embeddings")


@pytest.mark.parametrize(
    "link",
    [
        pytest.param(link, marks=[pytest.mark.slow] * link.startswith(VIEWS_OF_COMPARE))
        for link in PAGES
    ],
)
def test_each_page_opens_cold_passes_axe_and_fits_a_phone(visit, link):
    page = visit(link)
    expect(page.get_by_text(PAGES[link]).first).to_be_visible()
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    for scheme, width, paper in (("light", 1280, "255, 255, 255"), ("dark", 390, "16, 18, 29")):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 720})
        expect(page.get_by_test_id("stApp")).to_have_css("background-color", f"rgb({paper})")
        page.wait_for_timeout(700)
        violations = Axe().run(page).response["violations"]
        serious = [
            (v["id"], v["nodes"][0]["html"][:200])
            for v in violations
            if v["impact"] in ("serious", "critical")
        ]
        assert serious == []
        assert page.get_by_test_id("stMain").evaluate(
            "main => main.scrollWidth <= main.clientWidth + 1"
        )


def test_experiments_open_in_compare_and_a_sweep_can_be_cancelled(visit, planetoid_data):
    page = visit("experiments?question=rq3&dataset=citeseer")
    for question in questions().values():
        page.get_by_role("radio", name=question.tab).click()
        expect(page.locator(".verdicts")).to_contain_text(question.claims[0].text)
        expect(page.locator(".verdicts td").first).to_contain_text("±")
    page.get_by_role("radio", name="Your own sweep").click()
    button(page, "Start 18 runs").click()
    button(page, "Cancel").click()
    expect(button(page, "Start 18 runs")).to_be_visible()
    page.get_by_role("slider", name="Seeds").press("Home")
    button(page, "Start 6 runs").click()
    expect(button(page, "Every run as CSV")).to_be_visible()
    page.get_by_role("radio", name="RQ2").click()
    click_point(page, page.get_by_role("img", name="Table 5.4, r = 10%").locator(".point").first)
    expect(page.locator(".sentence")).to_contain_text("PU-MLP")
    expect(page).to_have_url(re.compile("dataset=citeseer.*reversed=1"))


def test_an_upload_is_corrected_ranked_and_private_on_every_page(visit):
    ids = [f"<img src=x>{n}" for n in range(60)]
    nodes = "key,size,kind\n" + "".join(
        f"{i},{n % 7 + (n < 20) * 5},{'fraud' if n < 12 else 'clean'}\n" for n, i in enumerate(ids)
    )
    edges = "a,b\n" + "".join(f"{ids[n]},{ids[n + 1]}\n" for n in range(59))
    page = visit("data")
    for index, content in enumerate((nodes, edges)):
        file = {"name": f"{index}.csv", "mimeType": "text/csv", "buffer": content.encode()}
        page.locator("input[type=file]").nth(index).set_input_files(file)
        expect(page.get_by_text(f"{index}.csv, first rows")).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("label")
    page.get_by_label("Positive value").fill("fraud")
    page.keyboard.press("Enter")
    button(page, "Rank the nodes").click()
    expect(page.get_by_text("Personalised PageRank put")).to_be_visible()
    with page.expect_download() as download:
        button(page, "Download the ranking").click()
    assert sorted(
        line.split(",")[0] for line in download.value.path().read_text().splitlines()[1:]
    ) == sorted(ids)

    button(page, "Open in Compare").click()
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.locator(".sentence")).to_contain_text("After 300 epochs, Recommended calls")
    page.get_by_role("link", name="Candidate pool").click()
    expect(page.get_by_role("button", name="<img src=x>").first).to_be_visible()
    page.get_by_role("link", name="Embeddings").click()
    expect(page.get_by_role("application", name="Recommended: PCA")).to_be_visible()
    assert "?" not in page.url and page.locator("img[src=x]").count() == 0
    expect(visit("?dataset=own").locator(".notice")).to_contain_text("never carries an upload")

    page.get_by_role("link", name="Your data").click()
    page.get_by_text("My labels are complete").click()
    expect(page.get_by_role("switch", name="My labels are complete")).to_be_checked()
    button(page, "Open in Compare").click()
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.locator(".sentence")).to_contain_text(re.compile("After 300 epochs.*F1"))

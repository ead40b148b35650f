import os

import pytest
from playwright.sync_api import expect

from benchmarks import harness

PATIENCE_MS = int(os.environ.get("PATIENCE_MS", 90_000))
# Once for each tab, so that a reload keeps what it would keep.
AS_A_NEW_VISITOR = "try { sessionStorage.seen ||= (localStorage.clear(), 1) } catch {}"
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def browser(require):
    require(harness.CHROMIUM, "chromium is not on PATH")
    with harness.chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def server_log(tmp_path_factory):
    return tmp_path_factory.mktemp("server") / "log"


@pytest.fixture(scope="session")
def server(browser, server_log):
    with harness.serve(log=server_log) as running:
        yield running


@pytest.fixture(scope="session")
def device(browser):
    """A browser profile for each kind of screen. Its cache spares every visit the scripts."""
    contexts = {}

    def with_options(**options):
        if str(options) not in contexts:
            screen = {"viewport": {"width": 1280, "height": 720}}
            contexts[str(options)] = browser.new_context(**screen | options)
            contexts[str(options)].add_init_script(AS_A_NEW_VISITOR)
        return contexts[str(options)]

    return with_options


@pytest.fixture
def visit(device, server, server_log):
    """Opens a link as a new visitor. Afterwards: no traceback, and no request left localhost."""
    pages, requests, errors, logged = [], [], [], len(server_log.read_text())

    def open_link(link="", at=server, **options):
        pages.append(page := device(**options).new_page())
        page.set_default_timeout(PATIENCE_MS)
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.goto(at.url + link)
        return page

    yield open_link
    shown = [page.get_by_test_id("stException").count() for page in pages if not page.is_closed()]
    for page in pages:
        page.close()
    assert errors == []
    assert not any(shown) and "Traceback" not in server_log.read_text()[logged:]
    assert [
        url for url in requests if not url.startswith(("http://localhost:", "blob:", "data:"))
    ] == []

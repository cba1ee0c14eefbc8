"""The page, used as a person uses it."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


class Browser:
    """A browser with cookies of its own."""

    def __init__(self, chromium, url, **options):
        self.url, self.fetched, self.errors = url, [], []
        self.page = chromium.new_context(base_url=url, **options).new_page()
        self.page.set_default_timeout(60_000)
        self.page.on("request", lambda request: self.fetched.append(request.url))
        self.page.on("pageerror", self.errors.append)
        self.page.goto(url)
        expect(self.page.locator("#transcript .welcome")).to_be_visible()

    def open(self, tab):
        self.page.get_by_role("tab", name=tab).click()

    def press(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).click()

    def send(self, message):
        self.page.locator("#message textarea").fill(message)
        self.page.keyboard.press("Enter")

    def ask(self, message):
        answers = self.page.locator("#transcript .answer")
        before = answers.count()
        self.send(message)
        expect(answers).to_have_count(before + 1)
        return answers.nth(before)

    def pick(self, label, option):
        self.page.get_by_label(label, exact=True).click()
        self.page.get_by_role("option", name=option).click()

    def upload(self, name, text):
        file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
        self.page.locator("#upload input").set_input_files(file)

    def download(self, name):
        with self.page.expect_download() as started:
            self.page.get_by_role("link", name=f"Download {name}").click()
        assert started.value.suggested_filename == name
        return started.value.path().read_bytes()

    def status_of(self, address):
        return self.page.request.get(address).status

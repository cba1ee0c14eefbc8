"""The page, used as a person uses it."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


class Browser:
    """One tab. With no `context`, it is in a browser with cookies of its own.

    The server runs clicks side by side, so each step waits for a sign that the last one is done.
    Where the page may look the same before and after, that sign is the address.
    """

    def __init__(self, chromium, url, context=None, **options):
        self.url, self.fetched, self.errors = url, [], []
        self.page = (context or chromium.new_context(base_url=url, **options)).new_page()
        self.page.set_default_timeout(60_000)
        self.page.on("request", lambda request: self.fetched.append(request.url))
        self.page.on("pageerror", self.errors.append)
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.go(url)
        self.status = self.page.locator("#status")
        self.answers = self.page.locator("#transcript .answer")
        self.preview = self.page.frame_locator("#work iframe").locator("main")

    def go(self, url):
        self.page.goto(url)
        expect(self.page.locator("#header h1")).to_be_visible()

    def second_tab(self):
        return Browser(None, self.page.url, self.page.context)

    def come_back_to(self, url):
        """Open the address that the tab has, on another server."""
        self.go(f"{url}?{urlsplit(self.page.url).query}")

    def open(self, tab):
        self.page.get_by_role("tab", name=tab).click()
        self.wait_for_address("tab", tab.lower())

    def wait_for_address(self, name, value):
        expect(self.page).to_have_url(re.compile(f"[?&]{name}={re.escape(value)}(&|$)"))

    def choose_period(self, period):
        """Leaving the field sends it, which would otherwise race with the next click."""
        self.field("Period").fill(period)
        self.field("Period").blur()
        if period:
            self.wait_for_address("period", period)
        else:
            expect(self.page).not_to_have_url(re.compile("[?&]period="))

    def press(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).click()

    def field(self, label, within=None):
        return (within or self.page).get_by_label(label, exact=True).locator("visible=true")

    def start_afresh(self):
        self.open("Chat")
        [before] = parse_qs(urlsplit(self.page.url).query)["chat"]
        self.press("New conversation")
        expect(self.page).not_to_have_url(re.compile(before))
        expect(self.page.locator("#transcript .welcome")).to_be_visible()

    def send(self, message):
        box = self.page.locator("#message textarea")
        box.fill(message)
        box.press("Enter")

    def wait_for_answers(self, count):
        """An answer can be drawn a moment before its run has ended."""
        expect(self.answers).to_have_count(count)
        expect(self.page.locator("#live section")).to_have_count(0)

    def ask(self, message):
        expect(self.page.locator("#transcript :is(.welcome, .answer)").first).to_be_visible()
        before = self.answers.count()
        self.send(message)
        self.wait_for_answers(before + 1)
        return self.answers.nth(before)

    def card(self, title):
        return self.page.locator(".query").filter(has=self.page.locator("h3", has_text=title))

    def type_sql(self, card, sql):
        card.get_by_text("Give your own SQL").click()
        self.field("Your SQL", card).fill(sql)

    def upload(self, name, content):
        content = content.encode() if isinstance(content, str) else content
        file = {"name": name, "mimeType": "text/plain", "buffer": content}
        self.page.locator("#upload input").set_input_files(file)

    def use(self, name, content):
        """Upload a file, and wait until the form is its own."""
        self.open("Reports")
        self.upload(name, content)
        expect(self.field("Template")).to_have_value(f"uploaded/{name}")

    def download(self, link, within=None):
        with self.page.expect_download() as started:
            (within or self.page).get_by_role("link", name=link).click()
        return started.value.suggested_filename, started.value.path().read_bytes()

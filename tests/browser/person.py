"""What a person does in the browser, in their own terms."""

from playwright.sync_api import expect

EMAIL, PASSWORD = "owner@example.org", "salt marsh at dawn"


class Person:
    def __init__(self, browser, url, **options):
        self.url = url
        self.page = browser.new_context(
            **{"viewport": {"width": 1360, "height": 900}} | options
        ).new_page()
        self.page.set_default_timeout(20_000)
        self.faults = []  # script errors, policy violations and requests to other hosts
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", self._note_violation)
        self.page.on("request", self._note_outside_request)

    def _note_violation(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    def _note_outside_request(self, request):
        if request.url.startswith("http") and not request.url.startswith(self.url):
            self.faults.append(request.url)

    def set_up(self, link):
        self.page.goto(link)
        self.page.get_by_label("Your name").fill("Owner")
        self.page.get_by_label("Name of your lab").fill("Coastal lab")
        self.page.get_by_label("Email").fill(EMAIL)
        self.page.get_by_label("New password").fill(PASSWORD)
        self.press("Create my lab")
        expect(self.page.locator(".dropzone")).to_be_visible()

    def press(self, name):
        self.page.get_by_role("button", name=name).click()

    def upload(self, name, content):
        self.page.goto(self.url)
        raw = content if isinstance(content, bytes) else content.encode()
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": raw}
        with self.page.expect_navigation():
            self.page.locator("#upload input[type=file]").set_input_files(file)

    def start_model(self, name, content):
        self.upload(name, content)
        with self.page.expect_navigation():
            self.press("Build a model")

    def open_example(self, title):
        self.page.goto(self.url)
        with self.page.expect_navigation():
            self.page.locator(".examples").get_by_role("button", name=title).click()
        self.settle()

    def settle(self):
        self.page.wait_for_selector(".htmx-request, #poller span, [data-figure]", state="detached")

    def choose(self, label, option):
        self.page.get_by_label(label, exact=True).select_option(option)
        self.settle()

    def tick(self, name):
        self.page.get_by_role("checkbox", name=name, exact=True).click()
        self.settle()

    def enter(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)
        self.page.get_by_label(label, exact=True).press("Enter")
        self.settle()

    def open_tab(self, name):
        self.page.locator(".tabs").get_by_role("link", name=name).click()
        self.settle()

    @property
    def formula(self):
        return self.page.locator("#formula")

    def block(self, name):
        return self.page.locator(f"#block-{name}, [data-block={name}]")

    def export(self, name):
        self.page.locator(".export-menu summary").click()
        return self.download(self.page.locator(".export-menu").get_by_role("link", name=name))

    def downloads_of(self, name):
        self.block(name).get_by_text("Download", exact=True).click()
        return self.block(name).locator(".menu")

    def rows(self, name):
        return [
            row.split("\t")
            for row in self.block(name).locator(".numbers tbody tr").all_inner_texts()
        ]

    def download(self, control):
        with self.page.expect_download() as started:
            control.click()
        return started.value.path().read_bytes()

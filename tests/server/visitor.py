"""Plain HTTP with cookies, as it reaches Logitweb from a browser or from a proxy."""

import re
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from urllib.parse import urlencode, urlsplit

OWNER = {"name": "Ö", "lab": "Marsh", "email": "o@example.org", "password": "salt marsh at dawn"}


class Visitor:
    def __init__(self, site, headers=None):
        self.port, self.headers, self.cookies = site.port, headers or {}, SimpleCookie()

    def send(self, address, form=None):
        cookies = "; ".join(f"{name}={each.coded_value}" for name, each in self.cookies.items())
        headers = self.headers | {"Cookie": cookies}
        if form is not None:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
            headers["X-CSRFToken"] = self.cookies["logitweb_csrf"].value
        connection = HTTPConnection("127.0.0.1", self.port, timeout=60)
        method, body = ("GET", None) if form is None else ("POST", urlencode(form))
        connection.request(method, urlsplit(address).path, body, headers)
        response = connection.getresponse()
        response.text = response.read().decode(errors="replace")
        connection.close()
        for cookie in response.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        return response

    def follow(self, address, form=None):
        response = self.send(address, form)
        if response.status == 302:
            return self.follow(response.headers["Location"])
        self.address = address
        return response

    def submit(self, address, form):
        self.send(address)
        return self.follow(address, form)

    def set_up(self, site):
        self.submit(re.search(r"/welcome/\S+", site.run("signin_link").stdout)[0], OWNER)
        self.lab = self.address

    def sign_in(self, password=OWNER["password"]):
        return self.submit("/sign-in/", {"username": OWNER["email"], "password": password})

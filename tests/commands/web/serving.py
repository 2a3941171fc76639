"""The app on a ledger of the test's own, in memory or as a real server, and people who use it."""

import re
import secrets
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from html import unescape

from starlette.testclient import TestClient

from turnledger.commands.access import Access
from turnledger.commands.web.app import create_app
from turnledger.commands.web.settings import Settings


def words(response):
    """What a page says, without its markup."""
    return " ".join(unescape(re.sub(r"<style>.*?</style>|<[^>]*>", " ", response.text, flags=re.S)).split())


def field(response, name):
    """The value of a page's first control of this name."""
    found = re.search(rf'name="{name}"(?: value="([^"]*)"| rows=[^>]*>\n(.*?)</textarea>)', response.text, re.S)
    return unescape(found[1] or found[2] or "")


class Person:
    """A signed-in user of the site, who sends the cookie that following an invitation gave."""

    def __init__(self, site, token):
        self.client, self.token = site.client, token
        self.cookie = {"Cookie": self.client.get(f"/join/{token}").headers["set-cookie"].partition(";")[0]}
        self.client.cookies.clear()
        self.key = field(self.get("/"), "key")

    def get(self, path, **query):
        return self.client.get(path, params=query or None, headers=self.cookie)

    def post(self, path, /, files=None, headers=None, **fields):
        data = {"key": self.key, "once": secrets.token_hex(8), **fields}
        return self.client.post(path, data=data, files=files, headers=self.cookie | (headers or {}))

    def api(self, path, body=None, /, **query):
        method, headers = "GET" if body is None else "POST", {"Authorization": f"Bearer {self.token}"}
        return self.client.request(method, f"/api{path}", json=body, params=query or None, headers=headers)


class Site(ExitStack):
    """The web app on a ledger, served in memory by Starlette's test client."""

    def __init__(self, location, campaign=None, **settings):
        super().__init__()
        self.campaign = campaign
        self.app = create_app(Settings(str(location), **settings))
        self.client = self.enter_context(TestClient(self.app, "http://127.0.0.1:8000", follow_redirects=False))

    def person(self, name):
        return Person(self, *Access(self.campaign).invite(name))


@contextmanager
def serving(location, *options, port=0):
    """Runs `turnledger serve` by default on a free port of loopback. Gives the GM's link, and the process."""
    command = [
        sys.executable,
        "-m",
        "turnledger.commands.cli",
        "-L",
        str(location),
        "serve",
        f"--port={port}",
        *options,
    ]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    with subprocess.Popen(command, **output, start_new_session=True) as server:
        try:
            yield next(line.strip() for line in server.stdout if "/join/" in line), server
        finally:
            server.terminate()

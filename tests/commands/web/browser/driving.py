"""Small steps that a person takes in a browser, and a server for them to take them on."""

import os
import shutil
import socket
import threading
from contextlib import contextmanager

import pytest
import uvicorn

from turnledger.commands.web.app import create_app
from turnledger.commands.web.settings import Settings

PHONE, DESKTOP = {"width": 390, "height": 800}, {"width": 1280, "height": 900}


def program(name):
    """The path of an installed program. The test is skipped if it is missing."""
    return shutil.which(name, path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin") or pytest.skip(f"{name} is missing")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def served(campaign):
    """Serves a campaign on loopback from a thread, which starts far quicker than `serve`. Gives its address."""
    server = uvicorn.Server(uvicorn.Config(create_app(Settings(str(campaign.ledger.path))), log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def settle(page):
    """Waits until no answer from the server is due."""
    page.wait_for_function("() => !document.documentElement.matches('.busy, .refreshing')", polling=15)


def press(page, name):
    """Presses a button of a page, or of a part of one."""
    button = page.get_by_role("button", name=name, exact=True)
    button.click()
    settle(button.page)


def go(page, name):
    """Follows the link of this name."""
    page.get_by_role("link", name=name, exact=True).last.click()


def listed(page):
    """The orders in the editor's list."""
    settle(page)
    return page.locator(".orders .text").all_inner_texts()


def add_order(page, name, **choices):
    press(page, name)
    for label, value in choices.items():
        control = page.locator("#adding").get_by_label(label).first
        control.select_option(value) if control.evaluate("each => each.tagName") == "SELECT" else control.fill(value)
    press(page, "Add to my orders")

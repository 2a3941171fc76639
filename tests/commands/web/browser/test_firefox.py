"""The scripts in a second engine: Debian's Firefox, driven through Mozilla's Marionette."""

from contextlib import suppress

import pytest

from tests.commands.web.browser.driving import free_port, program, served

marionette_driver = pytest.importorskip("marionette_driver")
# With no name lookups, Firefox can reach nothing but the address that it is given.
OFFLINE = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def wait_until(self, script):
        marionette_driver.Wait(self.driver, timeout=60).until(lambda _: self.driver.execute_script(f"return {script}"))

    def find(self, selector):
        self.wait_until("!document.documentElement.matches('.busy, .refreshing')")
        element = self.driver.find_element("xpath" if selector.startswith("//") else "css selector", selector)
        self.driver.execute_script("arguments[0].scrollIntoView({ block: 'center' })", [element])
        return element

    def press(self, words):
        self.find(f"//main//*[self::button or self::a][normalize-space(text()) = '{words}']").click()


@pytest.fixture
def firefox(tmp_path):
    options = {"headless": True, "prefs": OFFLINE, "gecko_log": str(tmp_path / "gecko.log"), "workspace": str(tmp_path)}
    driver = marionette_driver.marionette.Marionette(port=free_port(), bin=program("firefox-esr"), **options)
    try:
        driver.start_session()
        driver.timeout.implicit = 60
        yield Firefox(driver)
    finally:
        with suppress(OSError):
            driver.quit(in_app=False)
        driver.cleanup()


def test_a_player_and_the_gm_play_a_turn_in_firefox(firefox, stored_vale, tmp_path):
    with served(stored_vale) as address:
        firefox.driver.navigate(stored_vale.invite("Aurel", address)[0].url)
        firefox.press("Write orders")
        firefox.press("Guard")
        firefox.find("option[value='0102']").click()
        firefox.find(".preview")
        firefox.press("Add to my orders")
        firefox.find(".orders button.text")
        firefox.driver.navigate(f"{address}/map")
        assert firefox.find("#map .marks text").get_property("textContent") == "1"
        firefox.find("[aria-label='Zoom in']").click()
        firefox.find("[data-place='0201'] path").click()
        firefox.press("War")
        firefox.find(".orders button.text")
        firefox.press("Send orders")
        firefox.find(".result")

        (upload := tmp_path / "brand.txt").write_text("Orders for Brand\ntax low", encoding="utf-8")
        firefox.driver.navigate(stored_vale.invite("gm", address)[0].url)
        firefox.find("[name=mail]").send_keys(str(upload))
        firefox.press("Check only")
        firefox.find(".result")
        firefox.driver.refresh()
        firefox.find("//*[contains(text(), 'This is a copy from when you chose it')]")
        firefox.press("Record orders")
        firefox.find("[name=hold]").click()
        assert [each.orders for each in stored_vale.status().actors] == [
            ["guard 0102", "make war on 0201"],
            ["tax low"],
        ]
        firefox.press("Resolve turn 1")
        assert "Turn 1 is resolved" in firefox.find(".result").text

        firefox.driver.navigate(f"{address}/odds")
        firefox.find("[name=runs]").clear()
        firefox.find("[name=runs]").send_keys("600")
        firefox.press("Play")
        firefox.wait_until("document.querySelector('#so-far table')")
        firefox.wait_until("document.body.innerText.includes('From 600 runs')")
        assert "Still playing" not in firefox.find("main").text

"""How the two servers are found, and how a page keeps in touch with them."""

import signal
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from yarl import URL

from narrator.web import network, server
from tests.support import room
from tests.support.browser import PHONE, chromium, narrator_play
from tests.support.phones import NAMES, Page, in_loop, party, party_aside, until

BRISK = Path(__file__).parents[1] / "fixtures" / "brisk.toml"


@in_loop
async def test_the_phones_address_is_short_and_forgives_a_typist():
    async with party() as table:
        await table.seat([])
        url = URL(table.address)
        key = url.path.strip("/")
        assert len(key) == 6 and key.isalpha() and url.port < 10_000
        for typed, status in ((key, 200), (key.upper(), 200), (f"{key.title()}/", 200), (key[:-1], 403)):
            async with table.session.get(url.with_path(typed)) as response:
                assert (response.status, bool(response.cookies)) == (status, status == 200)


@in_loop
async def test_a_file_that_is_not_there_is_not_found_however_long_its_name(caplog):
    async with party() as table:
        await table.seat([])
        for folder in (
            URL(table.address) / "static",
            table.laptop.url / "static",
            table.laptop.url / "pictures",
        ):
            for name in ("x" * 5000, "a\0b", "roles"):
                async with table.session.get(folder / name) as response:
                    assert response.status == 404
    assert not caplog.records


@in_loop
async def test_old_tabs_of_the_laptop_give_way_so_that_keys_still_get_through():
    async with party() as table:
        tabs = [await Page(table.session, table.laptop.url).connect() for _ in range(server.MOST_TABS)]
        await until(lambda: table.laptop.closed)
        for tab in tabs:
            await tab.settle()


@pytest.mark.parametrize(
    "adapters",
    [
        {"VirtualBox Host-Only Ethernet Adapter": "192.168.56.1", "Intel(R) Wi-Fi 6 AX201": "10.0.0.7"},
        {"Ethernet 2": "192.168.56.1", "Realtek PCIe GbE Family Controller": "172.16.0.7"},
        {"Hyper-V Virtual Ethernet Adapter": "192.168.144.1", "Realtek RTL8822CE 802.11ac": "192.168.1.7"},
        {
            "vboxnet0": "192.168.57.1",
            "docker0": "172.17.0.1",
            "virbr0": "192.168.122.1",
            "wlp2s0": "10.1.1.7",
        },
        {"bridge100": "192.168.64.1", "utun3": "10.8.0.2", "en0": "172.20.10.7"},
        {"eth0": "192.168.0.2", "wlan0": "192.168.43.7"},
    ],
    ids=lambda adapters: next(iter(adapters)),
)
def test_the_code_prefers_a_real_network_to_a_virtual_one(adapters, monkeypatch):
    found = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in adapters.items()]
    monkeypatch.setattr(network.ifaddr, "get_adapters", lambda: found)
    assert network.Networks(None).best("").endswith(".7")


@pytest.fixture
def phone():
    """A seated phone whose browser has no WebSocket, with every request that it has made."""
    with party_aside() as table, chromium() as browser:
        table.run(table.seat([]))
        page = browser.new_page(viewport=PHONE)
        page.add_init_script("delete window.WebSocket")
        page.clock.install()
        page.requests = []
        page.on("request", lambda request: page.requests.append(request))
        page.goto(table.address)
        page.fill("input", "Bartholomew")
        page.keyboard.press("Enter")
        page.wait_for_selector("[data-view=seated]")
        yield page


def test_a_phone_needs_no_websocket_and_all_that_it_sends_is_of_one_size(phone):
    with phone.expect_request(lambda request: "alive" in (request.post_data or "")):
        pass
    posts = [request.post_data_buffer for request in phone.requests if request.method == "POST"]
    assert len({*posts}) >= 2 and len({*map(len, posts)}) == 1


def test_a_phone_tries_as_often_after_a_minute_offline_as_at_first(phone):
    phone.clock.pause_at(time.time() + 60)
    # Like Wi-Fi that has gone without a word, this neither answers nor refuses.
    phone.evaluate(
        """() => {
          window.tries = [];
          window.Real = EventSource;
          window.EventSource = class extends EventTarget {
            static OPEN = 1;
            constructor() { super(); tries.push(Date.now()); }
            close() {}
          };
          connect();
        }"""
    )
    phone.clock.run_for(60_000)
    assert len(phone.evaluate("tries")) >= 18 and phone.locator("#lost").is_visible()
    phone.evaluate("() => { window.EventSource = Real }")
    phone.clock.run_for(3300)
    phone.clock.resume()
    phone.locator("#lost").wait_for(state="hidden")


@pytest.mark.live
@pytest.mark.long
@pytest.mark.skipif(not room.AVAILABLE, reason="needs PulseAudio")
@pytest.mark.parametrize("by_captions", [False, True])
def test_a_suspended_narrator_leaves_no_secret_up_and_does_not_bring_it_back(tmp_path, by_captions):
    (roster := tmp_path / "guests.txt").write_text("\n".join(NAMES), encoding="utf-8")
    options = ("--roster", roster, "--rules", BRISK, "--rule", "timings.deal=60")
    with (
        room.VirtualRoom() as hall,
        narrator_play(*options, env=None if by_captions else hall.env) as narrator,
        chromium() as browser,
    ):
        page = browser.new_page()
        page.goto(narrator.url)
        page.locator("[data-action=briefing]").uncheck()
        page.locator("[data-action=start]").click()
        if by_captions:
            page.locator("[data-action=captions]").click(timeout=120_000)
        card, yes = page.locator("#secret .card"), page.locator("[data-line=can_you_hear] [data-action=yes]")
        card.or_(yes).wait_for(timeout=120_000)
        if yes.count():
            yes.click()
        card.wait_for()
        page.evaluate("""() => {
          window.shown = [];
          addEventListener("drawn", () => shown.push(!!document.querySelector(".card")));
        }""")
        narrator.send_signal(signal.SIGSTOP)
        try:
            card.wait_for(state="detached")
            page.locator("#lost").wait_for()
            page.evaluate("shown.length = 0")
        finally:
            narrator.send_signal(signal.SIGCONT)
        page.locator("#lost").wait_for(state="hidden")
        page.wait_for_timeout(300)
        assert not any(page.evaluate("shown"))

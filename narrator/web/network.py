"""Where guests' phones can reach this laptop."""

import re
import secrets
import time
from dataclasses import dataclass
from functools import cached_property
from ipaddress import ip_address

import ifaddr
import segno

from narrator.errors import NarratorError
from narrator.language import text

LOOPBACK = "127.0.0.1"
# Home routers and hotspots first: 10.x and 172.x are as often a VPN or a container bridge.
LIKELY = ("192.168.", "172.20.10.", "10.")
VIRTUALBOX = "192.168.56."
# Adapters as Windows describes them, then as Linux and macOS name them.
VIRTUAL = re.compile(
    r"virtual|vmware|hyper-v|vpn|wireguard|tailscale|zerotier|tunnel"
    r"|^(vbox|vmnet|vnic|virbr|veth|docker|lx[cd]br|br-|bridge|u?tun|tap|wg|zt|ppp|ipsec)",
    re.IGNORECASE,
)
WIRELESS = re.compile(r"wi-?fi|wireless|wlan|802\.11|^wl|^en0$", re.IGNORECASE)
# Without i, l and o, which are mistaken for each other and for digits.
KEY_LETTERS = "abcdefghjkmnpqrstuvwxyz"
FRESH_SECONDS = 2


def new_key() -> str:
    """The secret part of the phones' address. At the server's limit, trying all keys would take 17 days."""
    return "".join(secrets.choice(KEY_LETTERS) for _ in range(6))


def addresses() -> list[tuple[str, str]]:
    """This laptop's addresses on private networks, each with a label, likeliest first."""
    found = [
        (ip.ip, adapter.nice_name)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and (parsed := ip_address(ip.ip)).is_private
        if not (parsed.is_loopback or parsed.is_link_local)
    ]
    found.sort(key=lambda each: _doubts(*each))
    return [(address, f"{address} ({name})") for address, name in found]


def _doubts(address: str, adapter: str) -> list[bool]:
    """The signs that phones are not on this network, gravest first."""
    return [
        bool(VIRTUAL.search(adapter)) or address.startswith(VIRTUALBOX),
        not WIRELESS.search(adapter),
        *(not address.startswith(prefix) for prefix in LIKELY),
    ]


class Networks:
    """Picks the address at which phones are served, and follows the laptop onto another network."""

    def __init__(self, chosen: str | None) -> None:
        if chosen and ip_address(chosen).is_unspecified:
            raise NarratorError(text("screens.no_address", address=chosen))
        self._chosen = chosen
        self.found: list[tuple[str, str]] = []
        self._stale_at = 0.0

    def choose(self, address: str) -> None:
        if address in dict(self.found):
            self._chosen = address

    def best(self, joined_at: str) -> str:
        if time.monotonic() >= self._stale_at:
            had, self.found = dict(self.found), addresses()
            self._stale_at = time.monotonic() + FRESH_SECONDS
            if self._chosen in had and self._chosen not in dict(self.found):
                self._chosen = None
        local = dict(self.found)
        return self._chosen or (joined_at if joined_at in local else next(iter(local), LOOPBACK))


@dataclass(frozen=True)
class Joining:
    address: str
    port: int
    key: str

    @property
    def host(self) -> str:
        return f"{self.address}:{self.port}"

    @property
    def url(self) -> str:
        return f"http://{self.host}/{self.key}/"

    @cached_property
    def qr(self) -> str:
        return str(segno.make(self.url, micro=False).svg_data_uri(light="white", omitsize=True))

    @property
    def advice(self) -> str:
        return text(
            "screens.joining.no_network" if ip_address(self.address).is_loopback else "screens.joining.advice"
        )

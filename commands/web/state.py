"""What one worker process keeps between requests: the open ledger, a write lock and counters."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import anyio

from turnledger.commands import Campaign
from turnledger.commands.access import Access, SignInLink, digest_of
from turnledger.commands.web.cache import CachedCampaign
from turnledger.commands.web.errors import Denied
from turnledger.commands.web.idempotency import only_once
from turnledger.commands.web.jobs import Jobs
from turnledger.commands.web.rate_limit import RateLimiter
from turnledger.commands.web.settings import Settings
from turnledger.domain.audience import GM
from turnledger.ledger_store.errors import NoLedger

_WRITING_THREADS = 2


def open_if_there(location: str) -> Campaign | None:
    try:
        return Campaign.open(location)
    except NoLedger:
        return None


class AppState:
    """What the requests of one worker share: the open ledger, its write lock, caches and rate limits."""

    def __init__(self, settings: Settings, address: str = "") -> None:
        self.settings = settings
        self.cookie, self.base = settings.cookie, settings.base
        self.rate_limiter = RateLimiter()
        self.jobs = Jobs()
        self.queue = anyio.Semaphore(_WRITING_THREADS)
        """Writers wait here rather than in threads, which readers need."""
        self._address = address
        self._opening, self._writing = threading.Lock(), threading.Lock()
        self._access: Access | None = None
        self._writer: CachedCampaign | None = None

    def access(self) -> Access | None:
        """The sign-in links, or None until the ledger exists. Another worker, or the command line, may create it."""
        with self._opening:
            if self._access is None and (campaign := open_if_there(self.settings.location)):
                access = Access(campaign)
                if self.settings.founder:
                    access.adopt(self.settings.founder)
                    access.served_at(self._address or access.address)
                self._access, self._writer = access, CachedCampaign(campaign.ledger)
        return self._access

    def close(self) -> None:
        """Closes the ledger. A request that is still running finds the ledger closed, and does not open it again."""
        self.jobs.close()
        with self._opening:
            if self._access:
                self._access.ledger.close()

    def sign_in(self, token: str) -> tuple[SignInLink, CachedCampaign | None] | None:
        """A token's link, and the campaign for the request to read."""
        access = self.access()
        if access is None:
            founder = self.settings.founder
            return (SignInLink(founder, GM), None) if secrets.compare_digest(digest_of(token), founder) else None
        link = access.find(token)
        if link is None:
            return None
        campaign = CachedCampaign(access.ledger)
        if not campaign.admits(access, link):
            raise Denied(
                403, "The one that this link was made for is no longer in the game.", "Ask the GM for another."
            )
        return link, campaign

    @contextmanager
    def writing(self, branch: str | None = None, once: str = "", caller: str = "") -> Iterator[Campaign]:
        """Lends the campaign to one writer at a time. `once` is the id of a form that must not be acted on twice."""
        assert self._writer
        with self._writing, only_once(self._writer.ledger, once) if once else nullcontext():
            campaign = self._writer.on(branch) if branch else self._writer
            yield campaign.acting_as(caller) if caller else campaign

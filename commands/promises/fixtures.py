"""The campaigns that the promises are tried on."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, ClassVar

import pytest

from turnledger.commands import Campaign
from turnledger.commands.samples import sample_setup
from turnledger.domain import events as ev
from turnledger.domain.registry import rule_set

CampaignFactory = Callable[..., Campaign]


class PromiseFixtures:
    rules: ClassVar[str]
    actors: ClassVar[int] = 6
    long_turns: ClassVar[int] = 60
    """Enough for the autoplayer to give every kind of order."""

    @pytest.fixture
    def make(self, tmp_path: Path) -> Iterator[CampaignFactory]:
        """Makes seeded campaigns, all alike unless given a setup, and autoplays some turns."""
        made: list[Campaign] = []

        def create(turns: int = 0, setup: Any = None, seed: str | None = "promise") -> Campaign:
            setup = setup or sample_setup(self.rules, self.actors)
            made.append(Campaign.create(tmp_path / f"{len(made)}.ledger", setup, seed))
            if turns:
                made[-1].autoplay(turns)
            return made[-1]

        yield create
        for campaign in made:
            campaign.close()

    @pytest.fixture(scope="class")
    @classmethod
    def long(cls, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Campaign]:
        """A long campaign that the tests share, and so only read."""
        path = tmp_path_factory.mktemp(rule_set(cls.rules).name) / "long.ledger"
        with Campaign.create(path, sample_setup(cls.rules, cls.actors), "promise") as campaign:
            campaign.autoplay(cls.long_turns)
            yield campaign


def actors_of(campaign: Campaign) -> list[str]:
    return [actor.id for actor in campaign.history().world.actors()]


def events_of(campaign: Campaign, first: int = 0, last: int | None = None) -> list[ev.Event]:
    return list(campaign.history().events(first, last))


def faces_of(campaign: Campaign, first: int = 0, last: int | None = None) -> dict[str, list[int]]:
    return {event.id: event.faces for event in events_of(campaign, first, last) if isinstance(event, ev.Roll)}


def digest_of(campaign: Campaign) -> str:
    return campaign.history().now.digest()


def afresh(campaign: Campaign) -> Campaign:
    """The campaign as a new process would find it, with nothing in memory."""
    return campaign.on(campaign.branch)


def submit_suggestions(campaign: Campaign) -> None:
    campaign.submit("".join(campaign.suggest(actor) for actor in actors_of(campaign)))

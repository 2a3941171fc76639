"""Free wording against the orders that it means. The cases are model-written and model-labelled.

Each file in wordings/ is played on the example campaign of its name, or else the starter.
A case starts with `@ACTOR`, and `--` parts that
actor's posts. Each `=> ORDER` is an order that the posts give, and each `=> ?` a doubt for the GM.
"""

import tomllib
from functools import cache
from pathlib import Path

import pytest

from turnledger.commands.intake import Message
from turnledger.commands.new import read_setup
from turnledger.commands.samples import starter_setup
from turnledger.commands.turn_secrets import secret_source
from turnledger.domain.drafting.checker import Checker, split_prefix
from turnledger.domain.drafting.model import Post
from turnledger.domain.drafting.own_words import OwnWords
from turnledger.domain.drafting.thread import draft_thread
from turnledger.domain.engine.view import View
from turnledger.domain.founding.setup import found
from turnledger.domain.ids import slug

EXAMPLES = Path(__file__).parents[3] / "examples"


def cases():
    for path in sorted((Path(__file__).parent / "wordings").glob("*.txt")):
        for case in path.read_text(encoding="utf-8").split("\n@")[1:]:
            actor, *lines = case.strip().splitlines()
            posts = "\n".join(line for line in lines if not line.startswith("=>")).split("\n--\n")
            meant = [line[3:] for line in lines if line.startswith("=>")]
            yield pytest.param(path.stem, slug(actor), posts, meant, id=f"{path.stem}: {' / '.join(posts)[:90]}")


@cache
def world_of(rules):
    example = EXAMPLES / rules / "setup.toml"
    game, _ = found(read_setup(example if example.exists() else tomllib.loads(starter_setup(rules))), "test")
    game.open_next(secret_source("test"))
    return game.turn


@pytest.mark.parametrize(("rules", "actor", "posts", "meant"), list(cases()))
def test_free_wording_gives_the_orders_that_it_means(rules, actor, posts, meant):
    world, own = world_of(rules), OwnWords()
    draft = draft_thread(
        world, [Post("post", "player", actor, own.of(Message("post", text).lines())) for text in posts]
    )
    lines = [line for block in draft.blocks for line in block.lines if not line.order.startswith("story:")]
    drafted = [line.order or "?" for line in lines if line.order or line.doubt]
    read = Checker(View(world, actor)).read

    def parsed(orders):
        return [order if order == "?" else (split_prefix(order)[0], read(order)) for order in orders]

    assert parsed(drafted) == parsed(meant), [(line.order, line.doubt, line.choices) for line in lines]

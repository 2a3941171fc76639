"""Writes are atomic, and durable by the time that a command says it is done."""

import time
from contextlib import suppress
from random import Random

from tests.reliability.effort import EFFORT
from tests.reliability.workers import processes, write_forever
from turnledger.commands import Campaign
from turnledger.commands.samples import sample_setup

KILLS = 25


def acknowledged_until_killed(location, seed):
    ours, theirs = processes.Pipe(duplex=False)
    writer = processes.Process(target=write_forever, args=(location, seed, theirs), daemon=True)
    writer.start()
    theirs.close()
    heads = [ours.recv()]
    time.sleep(Random(seed).uniform(0, 0.04))
    assert writer.is_alive()
    writer.kill()
    writer.join()
    with ours, suppress(EOFError):
        while True:
            heads.append(ours.recv())
    return heads


def test_a_writer_killed_at_any_moment_leaves_a_sound_ledger_with_all_it_acknowledged(fresh):
    for round in range(EFFORT):
        location, acknowledged = fresh(), set()
        Campaign.create(location, sample_setup("houses", 3)).close()
        for kill in range(KILLS):
            acknowledged.update(acknowledged_until_killed(location, round * KILLS + kill))
            with Campaign.open(location) as campaign:
                assert campaign.verify(rules=kill == KILLS - 1).ok
                logs = [campaign.ledger.log(branch) for branch in campaign.ledger.branches()]
                assert acknowledged <= {entry.hash for log in logs for entry in log.everything(0)}
                # Half of a resolve would leave no turn open, and half of a promotion a canon that is told nothing.
                assert campaign.history().now.open
                for promotion in campaign.ledger.promotions()[-1:]:
                    assert campaign.history().log.at(promotion.new_position).label == "promote"
        assert len(acknowledged) > 1

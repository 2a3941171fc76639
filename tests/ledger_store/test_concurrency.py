"""Many writers at once."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress

from tests.ledger_store.helpers import note
from turnledger.ledger_store import Conflict, Ledger, StoreError


def submit(ledger, text):
    while True:
        with suppress(Conflict):
            return ledger.append(ledger.log(), [note(3, text)]).head


def submit_ten(location, who):
    with Ledger.open(location) as ledger:
        return [submit(ledger, f"{who}-{n}") for n in range(10)]


def test_every_thread_lands_once(ledger):
    def work(n):
        ledger.side_append("tokens", bytes([n]))
        ledger.branch(f"fork {n}", ledger.log(), 2, b"{}", [note(1)])
        return submit(ledger, n)

    with ThreadPoolExecutor(20) as pool:
        landed = list(pool.map(work, range(20)))
    assert set(ledger.log().entries(6)) == set(landed)
    assert sorted(ledger.side_records("tokens")) == [bytes([n]) for n in range(20)]
    assert (len(set(landed)), len(ledger.branches()), ledger.verify().ok) == (20, 21, True)


def test_every_process_lands_once_while_the_ledger_verifies(ledger, location):
    with ProcessPoolExecutor(3, multiprocessing.get_context("spawn")) as pool:
        jobs = [pool.submit(submit_ten, location, who) for who in range(3)]
        for job in jobs:
            job.result()
            assert ledger.verify().ok
    assert set(ledger.log().entries(6)) == {entry for job in jobs for entry in job.result()}
    assert ledger.log().head.position == 36


def test_of_several_that_create_one_ledger_one_succeeds(location):
    def create(n):
        with suppress(StoreError), Ledger.create(location, [note(0, n)], b"{}") as ledger:
            return ledger.identity

    with ThreadPoolExecutor(4) as pool:
        made = list(filter(None, pool.map(create, range(4))))
    with Ledger.open(location) as ledger:
        assert made == [ledger.identity]


def test_a_promotion_while_canon_is_being_read_gives_the_new_canon(ledger, location, monkeypatch):
    main = ledger.log()
    idea = ledger.branch("idea", main, 6, b"{}", [note(3)])
    ledger.log()
    last = main.store.last

    def promote_first(branch):
        monkeypatch.undo()
        with Ledger.open(location) as other:
            other.promote(main, [note(3)], idea, [note(3)])
        return last(branch)

    monkeypatch.setattr(main.store, "last", promote_first)
    assert submit(ledger, "racing").branch == "idea"

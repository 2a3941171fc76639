"""Functions that the tests run in child processes, and ways to start those processes."""

import multiprocessing
import os
from itertools import count
from random import Random

from click.testing import CliRunner

from turnledger.commands import Campaign, Refusal
from turnledger.commands.cli import turnledger
from turnledger.commands.promises.fixtures import actors_of
from turnledger.domain.lazy import LazyModule

resource = LazyModule("resource")  # Windows has no such module.

# A fork server starts a child in milliseconds, with none of the test run's open files.
if "forkserver" in multiprocessing.get_all_start_methods():
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(
        [
            "pytest",
            "turnledger.commands.promises",
            "turnledger.commands.promote",
            "turnledger.commands.whatif",
            "turnledger.commands.cli.submit",
            "turnledger.domain.rules.houses",
            "turnledger.domain.rulings.apply",
            "turnledger.projections.diff",
        ]
    )
else:
    processes = multiprocessing.get_context("spawn")


def run(ledger, *words, stdin=None):
    """Runs a command, and returns its exit status and output. An unexpected error is raised."""
    line = ["-L", str(ledger), *map(str, words)]
    done = CliRunner().invoke(turnledger, line, stdin, {"TURNLEDGER_DEBUG": "1"}, catch_exceptions=False)
    return done.exit_code, done.output


def run_in_subprocess(function, *args):
    """Calls a function in a child process, and returns its result."""
    with processes.Pool(1) as pool:
        return pool.apply_async(function, args).get(timeout=120)


def write_forever(location, seed, pipe):
    """Runs random commands until it is killed, and sends the head down `pipe` after each has finished."""
    random = Random(seed)
    with Campaign.open(location) as campaign:
        actors = actors_of(campaign)

        def correct(name):
            campaign.whatif(name, campaign.history().open_turn, rulings=f"set {actors[0]} email {name}")
            campaign.promote(name, "a correction")

        commands = [
            *[lambda name: campaign.note(name)] * 4,
            *[lambda name: campaign.submit(f"orders for {random.choice(actors)}\nask: {name}")] * 2,
            lambda name: campaign.fork(name, campaign.history().resolved),
            lambda _: campaign.resolve(),
            lambda _: campaign.autoplay(2),
            lambda _: campaign.undo("a slip"),
            correct,
        ]
        for number in count():
            pipe.send(campaign.head)
            try:
                random.choice(commands)(f"k{seed}-{number}")
            except Refusal:
                continue


def _race(barrier, results, number, location, words, stdin):
    barrier.wait(120)
    try:
        results.put((number, run(location, *words, stdin=stdin)))
    except Exception as error:
        results.put((number, (None, repr(error))))


def run_concurrently(location, commands):
    """Runs commands, each a list of words and a standard input, in processes that start together."""
    barrier, results = processes.Barrier(len(commands)), processes.Queue()
    racers = [
        processes.Process(target=_race, args=(barrier, results, number, location, *command), daemon=True)
        for number, command in enumerate(commands)
    ]
    for racer in racers:
        racer.start()
    answers = dict(results.get(timeout=120) for _ in racers)
    for racer in racers:
        racer.join()
    return [answers[number] for number in range(len(racers))]


def run_with_file_limit(size, ledger, commands):
    """Runs commands while no file may grow past `size`, which stands in for a full disk."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    return [run(ledger, *words) for words in commands]


def run_unprivileged(rehearsal, ledger, commands):
    """Runs commands as a user who is not root, so that file modes apply.

    They are first run on the ledger `rehearsal`, to import modules that the user might not be allowed to read.
    """
    for words in commands:
        run(rehearsal, *words)
    os.environ["HOME"] = os.environ["XDG_CACHE_HOME"] = str(ledger.parent)
    if os.geteuid() == 0:
        os.setuid(65534)
    return [run(ledger, *words) for words in commands]

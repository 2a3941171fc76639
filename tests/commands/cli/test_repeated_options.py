import click
import pytest

from turnledger.commands.cli import turnledger


def commands(group=turnledger, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))
        else:
            yield (*path, name), command


def test_every_option_that_takes_one_value_refuses_a_second(shell):
    for words, command in commands():
        for option in command.params:
            if isinstance(option, click.Option) and not (option.multiple or option.is_flag):
                twice = [option.opts[0], *["1"] * option.nargs] * 2
                assert "takes one value, and was given 2" in shell(*words, *twice, status=2), (words, option)


@pytest.mark.parametrize(
    "words",
    ["-L a -L b status", "-L a status -L b", "--branch a status --branch b", "roll d6 --for x --to Aurel --to Brand"],
)
def test_a_second_value_is_refused_wherever_it_stands(shell, words):
    assert "takes one value" in shell(*words.split(), status=2)


def test_a_note_or_a_reason_goes_to_every_actor_named(stored_vale, shell):
    assert "for Aurel and Brand" in shell("note", "A pact", "--to", "Brand", "--to", "Aurel")
    shell("rule", "set Aurel motto Onward", "--reason", "A dowry", "--to", "Aurel", "--to", "Brand")
    for viewer in ("Aurel", "Brand", "public"):
        report = shell("report", "--as", viewer)
        assert ("A pact" in report, "A dowry" in report) == (viewer != "public",) * 2
    assert "you and Brand" in shell("report", "--as", "Aurel")

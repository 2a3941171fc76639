"""A click command that refuses a second value for an option, where click would silently keep the last."""

from collections import Counter

import click


class StrictCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for param, times in Counter(given).items():
            takes_one = isinstance(param, click.Option) and not (param.multiple or param.is_flag or param.count)
            if times > 1 and takes_one and not ctx.resilient_parsing:
                ctx.fail(f"{max(param.opts, key=len)} takes one value, and was given {times}.")
        return super().parse_args(ctx, args)

"""Discord as a channel: a gateway bot that takes slash commands and delivers reports, or a webhook that only posts.

Only `rest` and `gateway` import hikari, which the `discord` extra installs.
"""

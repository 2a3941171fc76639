"""The bot's connection to Discord's gateway, over which slash commands arrive. It needs no intent at all."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from keyword import iskeyword
from threading import Event

import hikari

from turnledger.commands.delivery.channel import DeliveryError
from turnledger.commands.delivery.connections import ConnectionStore
from turnledger.commands.discord.caller import Caller
from turnledger.commands.discord.messages import ChatMessage, plain_message, refusal_message
from turnledger.commands.discord.orders import FORM_CHARACTERS, OrdersForm, file_orders
from turnledger.commands.discord.rest import FAILURES, attachments_of, delivery_error, register_commands
from turnledger.commands.discord.settings import DiscordSettings, api_url
from turnledger.commands.discord.slash_commands import SLASH_COMMANDS
from turnledger.commands.session import Session
from turnledger.domain.errors import Refusal
from turnledger.ledger_store import StoreError

Interaction = hikari.CommandInteraction | hikari.ModalInteraction
SlashAnswer = ChatMessage | OrdersForm
_TITLE_CHARACTERS = 45
_POLL_SECONDS = 0.1


def run_bot(campaign: Session, settings: DiscordSettings, stop: Event) -> None:
    """Answers slash commands until `stop` is set. hikari reconnects by itself; if it gives up, this raises."""
    campaign.history().world  # noqa: B018 - Loads the rules now, since a form must open within three seconds.
    try:
        asyncio.run(_Bot(campaign, settings).run_until(stop))
    except FAILURES as error:
        raise delivery_error(error) from None


class _Bot:
    def __init__(self, campaign: Session, settings: DiscordSettings) -> None:
        self.campaign, self.settings = campaign, settings
        self.bot = hikari.GatewayBot(
            settings.token,
            intents=hikari.Intents.NONE,
            cache_settings=hikari.impl.CacheSettings(components=hikari.api.CacheComponents.NONE),
            rest_url=api_url(),
            banner=None,
            logs=None,
            suppress_optimization_warning=True,
        )
        self.bot.subscribe(hikari.InteractionCreateEvent, self._on_interaction)

    async def run_until(self, stop: Event) -> None:
        session = asyncio.create_task(self._stay_connected())
        try:
            while not (stop.is_set() or session.done()):
                await asyncio.wait([session], timeout=_POLL_SECONDS)
            if not stop.is_set():
                await session
                raise DeliveryError("Discord ended the bot's session.")
        finally:
            session.cancel()
            with suppress(hikari.ComponentStateConflictError):  # It never started, or has closed by itself.
                await self.bot.close()

    async def _stay_connected(self) -> None:
        await self.bot.start(check_for_updates=False)
        await register_commands(self.bot.rest, self.settings.application)  # An upgrade may have changed them.
        await asyncio.wait(
            [asyncio.create_task(shard.join()) for shard in self.bot.shards.values()],
            return_when=asyncio.FIRST_COMPLETED,
        )

    async def _on_interaction(self, event: hikari.InteractionCreateEvent) -> None:
        interaction = event.interaction
        if isinstance(interaction, hikari.ModalInteraction):
            text = interaction.components[0].components[0].value
            work = partial(file_orders, form_id=interaction.custom_id, text=text, interaction_id=int(interaction.id))
            await self._answer_later(interaction, work)
        elif isinstance(interaction, hikari.CommandInteraction) and interaction.command_name in SLASH_COMMANDS:
            command = SLASH_COMMANDS[interaction.command_name]
            options = {
                f"{each.name}_" if iskeyword(each.name) else each.name: each.value for each in interaction.options
            }
            answer = self._answer_at_once if command.opens_form else self._answer_later
            await answer(interaction, partial(command.run, **options))

    async def _answer_at_once(
        self, interaction: hikari.CommandInteraction, work: Callable[[Caller], SlashAnswer]
    ) -> None:
        reply = await asyncio.to_thread(self._run, interaction, work)
        if isinstance(reply, OrdersForm):
            box = self.bot.rest.build_modal_action_row().add_text_input(
                "orders",
                reply.label,
                style=hikari.TextInputStyle.PARAGRAPH,
                value=reply.text,
                max_length=FORM_CHARACTERS,
            )
            await interaction.create_modal_response(reply.title[:_TITLE_CHARACTERS], reply.id, component=box)
        else:
            await interaction.create_initial_response(
                hikari.ResponseType.MESSAGE_CREATE, reply.text, flags=hikari.MessageFlag.EPHEMERAL
            )

    async def _answer_later(self, interaction: Interaction, work: Callable[[Caller], SlashAnswer]) -> None:
        """Discord wants a first answer in three seconds. That answer also fixes that only the caller sees the rest."""
        try:
            await interaction.create_initial_response(
                hikari.ResponseType.DEFERRED_MESSAGE_CREATE, flags=hikari.MessageFlag.EPHEMERAL
            )
        except FAILURES:
            # Discord tells the caller that the command failed, so it must not take effect.
            return
        reply = await asyncio.to_thread(self._run, interaction, work)
        assert isinstance(reply, ChatMessage)
        await interaction.edit_initial_response(reply.text, attachments=attachments_of(reply))

    def _run(self, interaction: Interaction, work: Callable[[Caller], SlashAnswer]) -> SlashAnswer:
        """Runs a command in a worker thread, on canon. Whatever happens, there is an answer."""
        user, in_guild = interaction.user, interaction.guild_id == self.settings.guild
        try:
            with ConnectionStore(self.campaign.ledger) as store:
                return work(Caller(self.campaign.on(None), store, int(user.id), user.username, in_guild))
        except Refusal as refusal:
            return refusal_message(refusal)
        except StoreError:
            return plain_message("The game's ledger cannot be used just now, and nothing was recorded. Tell the GM.")
        except Exception:
            logging.getLogger(__name__).exception("A slash command failed.")
            return plain_message("Turnledger failed. Tell the GM, whose server has printed why.")

from tests.commands.conftest import user_cache  # noqa: F401 - These tests too must leave the real cache alone.

"""Delivery: works out from canon what players are owed, and sends it over each connected channel."""

"""The game itself: events, state, dice, orders and the turn engine. Pure: no storage or clock."""

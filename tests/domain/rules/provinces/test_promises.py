from turnledger.commands.promises import Promises


class TestProvinces(Promises):
    rules = "provinces"
    actors = 3
    long_turns = 40

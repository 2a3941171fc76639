from turnledger.commands.promises import Promises


class TestDominions(Promises):
    rules = "dominions"

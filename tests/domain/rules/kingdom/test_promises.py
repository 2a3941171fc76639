from turnledger.commands.promises import Promises


class TestKingdom(Promises):
    rules = "kingdom"

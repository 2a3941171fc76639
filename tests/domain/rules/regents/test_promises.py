from turnledger.commands.promises import Promises


class TestRegents(Promises):
    rules = "regents"

from turnledger.commands.promises import Promises


class TestOrchards(Promises):
    rules = "orchards"

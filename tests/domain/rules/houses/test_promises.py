from turnledger.commands.promises import Promises


class TestHouses(Promises):
    rules = "houses"

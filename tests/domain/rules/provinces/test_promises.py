from turnledger.commands.promises import Promises


class TestProvinces(Promises):
    rules = "provinces"

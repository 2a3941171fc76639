import sys

from turnledger.domain.lazy import LazyModule


def test_a_lazy_module_is_imported_when_it_is_first_used(tmp_path, monkeypatch):
    (tmp_path / "slow_to_load.py").write_text("ANSWER = 42", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    module = LazyModule("slow_to_load")
    assert "slow_to_load" not in sys.modules
    assert module.ANSWER == 42
    assert sys.modules.pop("slow_to_load").ANSWER == 42

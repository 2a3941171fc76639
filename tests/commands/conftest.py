import pytest


@pytest.fixture(autouse=True)
def user_cache(tmp_path, monkeypatch):
    """Points the user's cache folder into tmp_path, so that no test touches the real one."""
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "user-cache")
    return tmp_path / "user-cache"

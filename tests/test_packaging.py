"""Builds and installs into temporary folders, with no network, and runs what was installed."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = ("domain", "ledger_store", "projections", "commands")
LITTER = shutil.ignore_patterns("__pycache__", ".*", "*.egg-info", "build")
OFFLINE = ("--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--disable-pip-version-check")


def python(*arguments, cwd, path=()):
    """With a `path`, Python finds that and the libraries. -S keeps editable installs, and so the checkout, out."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("TURNLEDGER", "PYTEST"))}
    if path:
        libraries = [sysconfig.get_path("purelib"), sysconfig.get_path("platlib")]
        environment["PYTHONPATH"] = os.pathsep.join(map(str, [*path, *libraries]))
    command = [sys.executable, *["-S"] * bool(path), *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", errors="replace")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A folder with a copy of the source, the wheel made from it, and that wheel installed."""
    folder = tmp_path_factory.mktemp("built")
    for layer in LAYERS:
        shutil.copytree(ROOT / layer, folder / "source" / layer, ignore=LITTER)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder / "source")
    python("-m", "pip", "wheel", *OFFLINE, "./source", cwd=folder)
    python("-m", "pip", "install", *OFFLINE, "--target", "installed", *folder.glob("*.whl"), cwd=folder)
    return folder


def test_the_wheel_holds_every_file_of_the_four_layers_and_nothing_else(built):
    source = built / "source"
    files = [path for layer in LAYERS for path in (source / layer).rglob("*") if path.is_file()]
    with zipfile.ZipFile(next(built.glob("*.whl"))) as wheel:
        held = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert held == {f"turnledger/{path.relative_to(source).as_posix()}" for path in files}


def test_the_installed_command_runs_the_demo_away_from_the_checkout(built, tmp_path):
    path = [built / "installed"]
    (script,) = (built / "installed" / "bin").glob("turnledger*")
    assert "The ledger is sound." in python(script, "demo", "--turns", 3, cwd=tmp_path, path=path)
    assert (tmp_path / "turnledger-demo" / "campaign-chronicle.html").exists()
    places = python("-c", "import turnledger; print(*turnledger.__path__, sep='\\n')", cwd=tmp_path, path=path)
    assert places.splitlines() == [str(built / "installed" / "turnledger")]


def test_a_rule_set_installed_as_its_own_package_keeps_the_promises(built, tmp_path):
    shutil.copytree(ROOT / "examples" / "orchards-rules", tmp_path / "source", ignore=LITTER)
    python("-m", "pip", "install", *OFFLINE, "--target", "installed", "./source", cwd=tmp_path)
    shutil.move(tmp_path / "source" / "test_promises.py", tmp_path)
    shutil.rmtree(tmp_path / "source")
    path = [tmp_path / "installed", built / "installed"]
    assert "orchards" in python("-m", "turnledger.commands.cli", "rules", cwd=tmp_path, path=path)
    assert " passed" in python("-m", "pytest", "-q", "--basetemp=scratch", "test_promises.py", cwd=tmp_path, path=path)

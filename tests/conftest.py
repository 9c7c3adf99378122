import gc
import re
from pathlib import Path

import duckdb
import pytest

import dfmetrics as dm
from tests.engines import ENGINES, LIVE, LOCAL, WAREHOUSES, Live
from tests.tiers import is_left_out

ROOT = Path(__file__).parents[1]
# Plans are many small objects, and the libraries' own are many more to search each time.
gc.set_threshold(100_000, 20, 20)


@pytest.fixture(scope="session")
def start():
    """Starts an engine by name, once."""
    running = {}

    def engine(name):
        if name not in running:
            warehouse = name.removesuffix("-live")
            running[name] = ENGINES[name]() if name in ENGINES else Live(engine(warehouse))
        return running[name]

    yield engine
    for each in running.values():
        each.resources.close()


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the slow tests, as CI does")
    parser.addoption("--thorough", action="store_true", help="run every test")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    depth = {"slow": config.option.slow, "thorough": config.option.thorough}
    left_out = {item for item in items if is_left_out(item.nodeid, **depth)}
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]
    for item in items:
        # One process starts each of these engines, which is slow.
        if engine := re.search("spark|bigquery", item.name):
            item.add_marker(pytest.mark.xdist_group(engine[0]))


def named(engines):
    remote = [*WAREHOUSES, *LIVE, "bigquery"]
    return [pytest.param(n, marks=[pytest.mark.warehouse] * (n in remote)) for n in engines]


@pytest.fixture(params=named([*ENGINES, *LIVE]))
def engine(request, start):
    return start(request.param)


@pytest.fixture(params=named([*LOCAL, *WAREHOUSES, *LIVE]))
def reports(request, start):
    """An engine that runs whole reports."""
    return start(request.param)


@pytest.fixture(params=LOCAL)
def local(request, start):
    return start(request.param)


@pytest.fixture(scope="session")
def macros():
    return dm.register(duckdb.connect())


@pytest.fixture(scope="session")
def public_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return folder

import pytest
from hypothesis import HealthCheck, Phase, settings

SEEDED = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("quick", SEEDED, max_examples=30)
settings.register_profile("thorough", SEEDED, max_examples=300)
settings.register_profile("unshrunk", SEEDED, max_examples=400, phases=[Phase.generate])  # mutants


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also the slow tests, and more examples")


def pytest_configure(config):
    default = "thorough" if config.getoption("--all") else "quick"
    settings.load_profile(config.getoption("--hypothesis-profile") or default)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if not config.getoption("--all"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]

from hypothesis import HealthCheck, Phase, settings

SEEDED = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("seeded", SEEDED)
settings.register_profile("unshrunk", SEEDED, phases=[Phase.generate])  # for test_mutants.py
settings.load_profile("seeded")

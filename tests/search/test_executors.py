"""Any executor gives the very result of none."""

from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest

from kmeans_ref import choose, kmeans

from ..support import need_module
from .samples import cloud


def results(executor):
    points = cloud(120, 2, 0)
    return [
        kmeans(points, 9, restarts=4, refine=False, executor=executor, progress=lambda _: None),
        kmeans(points, 4, restarts=2, rules="exact", executor=executor),
        kmeans(cloud(1500, 3, 1), 5, restarts=2, executor=executor),
        choose(points, range(1, 5), executor=executor),
    ]


@pytest.mark.slow
def test_threads_change_nothing_and_get_every_job():
    jobs = []

    class Counting(ThreadPoolExecutor):
        def submit(self, *job):
            jobs.append(job)
            return super().submit(*job)

    with Counting(3) as executor:
        assert results(executor) == results(None)
    assert len(jobs) == 4 + 2 + 2 + 4


@pytest.mark.slow
def test_spawned_processes_change_nothing():
    with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as executor:
        assert results(executor) == results(None)


@pytest.mark.slow
def test_a_dask_cluster_changes_nothing():
    dask = need_module("distributed")
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with dask.LocalCluster(host="127.0.0.1", **options) as cluster, dask.Client(cluster) as client:
        assert results(client.get_executor()) == results(client) == results(None)

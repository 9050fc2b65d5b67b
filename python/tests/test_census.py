import contextlib
import json
import os
import pickle
import signal
import threading
import time

import pytest
from distributed import Client, LocalCluster, SchedulerPlugin

import rpent


@contextlib.contextmanager
def local_client(workers):
    addresses = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    with LocalCluster(n_workers=workers, threads_per_worker=1, **addresses) as cluster, Client(cluster) as client:
        yield client


def test_samples_and_lifespans_can_be_made_again():
    census = rpent.census(300, seed=5)
    rarest = list(census.objects)[-1]
    assert rarest in rpent.soup(5, census.samples[rarest]).identify().census
    index, lifespan = census.longest_lived[0]
    assert rpent.soup(5, index).identify().lifespan == lifespan


def test_parts_merge_exactly():
    whole, first = rpent.census(300, seed=5, threads=1), rpent.census(100, seed=5)
    assert first.merge(rpent.census(200, seed=5, start=100)) == whole == pickle.loads(pickle.dumps(whole))
    with pytest.raises(ValueError, match="twice"):
        first.merge(whole)


def test_text_seeds_merge_and_their_samples_know_their_seeds():
    assert rpent.soup("k_a12") == rpent.soup("k_a", 12) != rpent.soup("k_a12", 0)
    both = rpent.census(100, "k_a").merge(rpent.census(100, 5))
    assert (both.seeds, both.soups) == ([5, "k_a"], 200)
    assert {index.seed for index, _ in both.longest_lived} == {5, "k_a"}
    for index, lifespan in both.longest_lived:
        assert rpent.soup(index.seed, index).identify().lifespan == lifespan
    assert both.to_html().count("<svg") > len(both.objects)


def test_what_grows_is_counted_told_and_identified(capsys):
    settings = {"rule": "B368/S245", "symmetry": "C2_4"}
    (puffers, *_) = rpent.census(400, "k_a", **settings).growing
    assert (puffers.kind, puffers.period, puffers.rake) == ("puffer", 170, False)
    assert f"found in soup k_a{puffers.sample}: period-170 puffer" in capsys.readouterr().err
    sources = rpent.soup("k_a", puffers.sample, **settings).identify().sources
    assert [(one.period, str(one)[:17]) for one in sources] == [(170, "period-170 puffer")] * 2


def test_a_search_without_end_goes_on_from_its_file_here_or_on_a_cluster(tmp_path):
    path = tmp_path / "census.json"
    settings = {"size": (10, 12), "density": 0.4}
    rpent.census(50, start=100, path=path, **settings)
    with pytest.raises(TimeoutError):
        rpent.census(10**12, path=path, timeout=0.1)
    with local_client(workers=1) as client:
        stopped = rpent.census(client=client, path=path, timeout=0.5)
        assert stopped == rpent.Census.load(path)
        soups = int(json.loads(stopped.to_json())["ranges"][-1][1]) + 300
        finished = rpent.census(soups, client=client, path=path)
    assert finished == rpent.Census.load(path) == rpent.census(soups, stopped.seed, **settings)


class WorkerKiller(SchedulerPlugin):
    """Kills the first worker to finish a task, before the client can fetch the result."""

    def __init__(self, cluster):
        self.cluster = cluster
        self.has_killed = False
        self.unfinished = []

    def transition(self, key, start, finish, *args, worker=None, **kwargs):
        if finish != "memory" or self.has_killed:
            return
        (nanny,) = (nanny for nanny in self.cluster.workers.values() if nanny.worker_address == worker)
        os.kill(nanny.pid, signal.SIGKILL)
        self.has_killed = True
        self.unfinished = [task for task in self.cluster.scheduler.tasks.values() if task.state != "memory"]


def test_a_cluster_that_loses_a_worker_gives_the_same_census():
    # The first tasks hold 6,400 soups, so more are submitted after the loss.
    soups = 7000
    # Small soups settle soon.
    settings = {"seed": 9, "size": (5, 5)}
    with local_client(workers=2) as client:
        killer = WorkerKiller(client.cluster)
        client.cluster.scheduler.add_plugin(killer)
        spread = rpent.census(soups, client=client, **settings)
    assert killer.unfinished, "the worker should have been ended part-way"
    assert spread == rpent.census(soups, **settings)
    assert spread.soups == soups


def test_a_cluster_keeps_standard_output_clean_and_drops_its_tasks_on_ctrl_c(capsys):
    with local_client(workers=1) as client:
        cluster = client.cluster
        rpent.census(300, seed=1, client=client)
        printed = capsys.readouterr()
        assert printed.out == "" and "100%" in printed.err

        def interrupt():
            while not any(task.state == "queued" for task in list(cluster.scheduler.tasks.values())):
                time.sleep(0.01)
            time.sleep(0.5)
            signal.raise_signal(signal.SIGINT)

        threading.Thread(target=interrupt, daemon=True).start()
        # The traceback stays alive in `raised`, as it does in a notebook.
        with pytest.raises(KeyboardInterrupt) as raised:
            rpent.census(500_000, seed=1, client=client)
        deadline = time.monotonic() + 10
        while cluster.scheduler.tasks and time.monotonic() < deadline:
            time.sleep(0.05)
        assert raised.traceback and not cluster.scheduler.tasks


def test_settings_that_are_left_out_are_the_files(tmp_path):
    path = tmp_path / "census.json"
    settings = {"seed": 1, "rule": "B36/S23", "symmetry": "C2"}
    rpent.census(5, path=path, **settings)
    assert rpent.census(10, path=path) == rpent.census(10, **settings)
    with pytest.raises(ValueError, match="has rule B36/S23, but this one has rule B3/S23$"):
        rpent.census(10, path=path, rule="B3/S23")


def test_a_soup_is_made_from_the_name_that_a_merged_census_prints():
    assert rpent.soup("7:12") == rpent.soup(7, 12)
    with pytest.raises(ValueError, match="colon"):
        rpent.soup("7:12", 3)


def test_a_merged_census_is_saved_and_keeps_each_soups_seed(tmp_path):
    first, second = (rpent.census(20, seed=seed, max_memory=1 << 28) for seed in (1, 2))
    both = first.merge(second)
    both.save(tmp_path / "both.json")
    assert rpent.Census.load(tmp_path / "both.json") == both
    with pytest.raises(ValueError, match="lacks"):
        first.save(tmp_path / "both.json")
    with pytest.raises(TypeError, match="takes censuses"):
        first.merge([second])
    of_second = next(index for index, _ in both.longest_lived if index.seed == 2)
    with pytest.warns(UserWarning, match="has the seed 2"):
        rpent.soup(both.seed, of_second)

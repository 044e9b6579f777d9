import json
import signal
import socket
import subprocess

import dask
import pytest
from distributed import Client, Security

from ruleatlas.cli import main
from ruleatlas.core import compare, mine, read
from ruleatlas.core.ground.progress import listening
from ruleatlas.core.ground.remote_tasks import machines
from ruleatlas.core.pipeline import CLUSTER, COMPARE, LABEL, Run
from ruleatlas.service.jobs import dask_cluster as cluster_module
from ruleatlas.service.jobs.dask_cluster import ClusterError, on_cluster
from ruleatlas.service.storage.cache import Request
from ruleatlas.service.storage.datasets import SAMPLES
from tests.dask_cluster import dask_cluster, work_forever
from tests.processes import wait_for
from tests.stalling import start

GROCERY = {"min_support": 0.003, "min_confidence": 0.2}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with (
        dask_cluster(tmp_path_factory.mktemp("dask"), workers=2) as (address, processes),
        Client(address, set_as_default=False) as client,
    ):
        yield address, processes, client


@pytest.fixture
def tasks_done(cluster):
    """How many tasks each worker has run during the test."""

    def counts():
        return cluster[2].run(lambda dask_worker: dask_worker.state.executed_count)

    before = counts()
    return lambda: [count - before[worker] for worker, count in counts().items()]


@pytest.fixture(scope="module")
def grocery():
    return read(SAMPLES[0].path)


def test_the_command_gives_the_local_rules_and_both_workers_mine(cluster, tasks_done, capsys):
    command = ["mine", str(SAMPLES[0].path), "--json", "--min-support", "0.005"]
    main(command)
    local = json.loads(capsys.readouterr().out)
    main([*command, "--scheduler", cluster[0]])
    assert json.loads(capsys.readouterr().out) == local
    assert len(local["rules"]) > 1000
    assert min(tasks_done()) > 1


def test_the_comparison_spreads_over_both_workers(cluster, tasks_done):
    rules = mine(read(SAMPLES[2].path), min_support=0.15, min_confidence=0.9)
    with on_cluster(cluster[0]):
        comparison = compare(rules)
    assert comparison == compare(rules)
    assert min(tasks_done()) > 1


def test_a_dashboard_job_runs_there_and_is_stored_here(cluster, tasks_done, open_store):
    store, options = open_store(scheduler=cluster[0]), {"k": 4}
    request = Request("penguins", LABEL, options)
    labels = store.fetch(request, patience=300)
    assert labels == Run(SAMPLES[2].path, {**options, "themes": False}).fetch(LABEL)
    *_, rules, clusters, _ = store.folder.cache(0).finished(request)
    assert clusters.rules is rules
    assert min(tasks_done()) > 1


def test_a_worker_of_another_version_is_refused(cluster, grocery, monkeypatch):
    monkeypatch.setattr(cluster_module, "code_version", lambda: "another")
    with on_cluster(cluster[0]), pytest.raises(ClusterError, match="another version"):
        mine(grocery, **GROCERY)


def test_a_task_reports_its_progress_and_ends_when_nobody_wants_it(cluster):
    address, _, client = cluster

    def give_up(stage, share_done):
        if (stage, share_done) == ("Still at it", 0.5):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), on_cluster(address), listening(give_up):
        next(machines().map(work_forever, None, [1]))
    wait_for(lambda: not any(client.run(lambda dask_worker: len(dask_worker.active_keys)).values()))


def test_cancelling_a_dashboard_job_frees_the_workers(cluster, open_store):
    client, store = cluster[2], open_store(scheduler=cluster[0])
    request = Request("mushroom", COMPARE, {"min_support": 0.1, "min_confidence": 0})

    def at_work():
        return sum(client.run(lambda dask_worker: len(dask_worker.active_keys)).values())

    start(store, request)
    wait_for(lambda: store.folder.cache(0).next_missing(request) == request.key and at_work())
    store.jobs.cancel(request.key)
    wait_for(
        lambda: (
            not at_work()
            and not client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))
        )
    )
    assert (store.jobs.get(request.key).state, store.peek(request)) == ("cancelled", None)
    assert len(store.fetch(Request("penguins", CLUSTER, {"k": 2}), patience=300)) == 2


def test_a_frozen_scheduler_ends_the_work_with_a_message(cluster, monkeypatch):
    address, (scheduler, *_), _ = cluster

    def freeze(stage, _share_done):
        if stage == "Still at it":
            scheduler.send_signal(signal.SIGSTOP)
            monkeypatch.setattr(cluster_module, "_ANSWER_SECONDS", 0.3)
            monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 0.3)

    try:
        with (
            pytest.raises(ClusterError, match="stopped answering"),
            on_cluster(address),
            listening(freeze),
        ):
            next(machines().map(work_forever, None, [1]))
    finally:
        scheduler.send_signal(signal.SIGCONT)


def test_a_worker_killed_midway_changes_nothing_until_none_is_left(cluster, grocery, monkeypatch):
    address, (_, victim, survivor), _ = cluster

    def kill_midway(stage, share_done):
        if "cluster" in stage and share_done > 0.3:
            victim.kill()

    with on_cluster(address), listening(kill_midway):
        rules = mine(grocery, **GROCERY)
    assert victim.wait(10) == -9
    assert list(rules) == list(mine(grocery, **GROCERY))

    victim = survivor
    monkeypatch.setattr(cluster_module, "_WORKER_SECONDS", 0.2)
    with (
        pytest.raises(ClusterError, match="no workers"),
        on_cluster(address),
        listening(kill_midway),
    ):
        mine(grocery, **GROCERY)


def test_tls_admits_only_those_with_a_certificate(tmp_path, monkeypatch):
    def certificate(name):
        key, cert = (str(tmp_path / f"{name}.{kind}") for kind in ("key", "pem"))
        request = ["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=test"]
        subprocess.run([*request, "-keyout", key, "-out", cert], check=True, capture_output=True)
        return key, cert

    (key, cert), (other_key, other_cert) = certificate("ours"), certificate("other")
    flags = ["--tls-ca-file", cert, "--tls-cert", cert, "--tls-key", key]
    data = read(SAMPLES[2].path)
    with dask_cluster(tmp_path, workers=1, tls=flags) as (address, _):
        assert address.startswith("tls://127.0.0.1")
        tls = {"ca-file": cert, "client": {"cert": cert, "key": key}}
        with (
            dask.config.set(
                {"distributed.comm.tls": {**dask.config.get("distributed.comm.tls"), **tls}}
            ),
            on_cluster(address),
        ):
            rules = mine(data, min_support=0.1)
        assert list(rules) == list(mine(data, min_support=0.1))

        monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 1)
        stranger = Security(tls_ca_file=cert, tls_client_cert=other_cert, tls_client_key=other_key)
        for security in (stranger, None):
            with pytest.raises(ClusterError, match="TLS settings"), on_cluster(address, security):
                pass


@pytest.mark.parametrize("is_frozen", [False, True])
def test_a_scheduler_that_is_not_there_gives_one_clear_error(monkeypatch, capsys, is_frozen):
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 0.2)
    monkeypatch.setattr(cluster_module, "_GREETING_SECONDS", 0.5)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if is_frozen:
            ours.listen()  # and it never says anything
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(SystemExit, match="2"):
            main(["mine", str(SAMPLES[2].path), "--scheduler", address])
    assert f"No Dask scheduler could be reached at {address}" in capsys.readouterr().err

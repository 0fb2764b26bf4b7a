"""A real Ray cluster of several nodes on this machine's loopback, which contacts nothing else."""

from contextlib import contextmanager

import pytest


@contextmanager
def local_cluster(home, workers=2, store_bytes=200 * 2**20, client_port=None):
    """Yields its address. The head node takes no work, and each other node has one core."""
    # Even with usage reporting off, a head node without this file asks cloud metadata services where it runs.
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(home))
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        # Ray then binds to loopback, and does not look for an outside address.
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        patch.setenv("RAY_ENABLE_UV_RUN_RUNTIME_ENV", "0")
        ray = pytest.importorskip("ray")
        assert not ray._private.ray_constants.ENABLE_RAY_CLUSTER, "Ray was imported too early to be kept to loopback"
        from ray.cluster_utils import Cluster

        node = {"node_ip_address": "127.0.0.1", "object_store_memory": store_bytes}
        head = {"num_cpus": 0, "include_dashboard": False, "ray_client_server_port": client_port}
        cluster = Cluster(initialize_head=True, head_node_args=node | head)
        try:
            for _ in range(workers):
                cluster.add_node(num_cpus=1, **node)
            yield cluster.address
        finally:
            ray.shutdown()
            cluster.shutdown()

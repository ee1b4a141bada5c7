from ._ray_workers import cluster as cluster

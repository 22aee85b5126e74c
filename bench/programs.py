#!/usr/bin/env python3
"""Times numpy and scipy on idem's drop-in and on a peer, each preloaded in a process of its own.

usage: bench/programs.py lib/libidem_blas.so PEER [ROUNDS]

It needs a numpy that uses the system's BLAS, as Debian's does. The environment sets idem's
arithmetic and both sides' threads. A figure is idem's best time over the peer's.
"""

import json
import os
import statistics
import subprocess
import sys
import timeit
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

Workload = tuple[str, Callable[[], object]]


def workloads() -> Iterator[Workload]:
    normal = np.random.default_rng(7).standard_normal
    square, rhs = normal((1000, 1000)), normal(1000)
    yield "solve", partial(np.linalg.solve, square, rhs)
    yield "inv", partial(np.linalg.inv, square)
    yield "cholesky", partial(np.linalg.cholesky, square + square.T + 200 * np.identity(1000))
    yield "qr", partial(np.linalg.qr, square)
    yield "eigh", partial(np.linalg.eigh, square + square.T)
    yield "svd", partial(np.linalg.svd, normal((600, 600)))
    yield "eig", partial(np.linalg.eig, normal((400, 400)))
    yield "lstsq", partial(np.linalg.lstsq, normal((8000, 200)), normal(8000), rcond=None)

    complex_square = normal((500, 1000)).view(np.complex128)
    yield "complex solve", partial(np.linalg.solve, complex_square, rhs.view(np.complex128))
    yield "complex eigh", partial(np.linalg.eigh, complex_square + complex_square.conj().T)

    blocks = normal((20000, 6, 6))
    yield "6x6 products", partial(np.matmul, blocks, normal(blocks.shape))
    yield "6x6 solves", partial(np.linalg.solve, blocks, normal((20000, 6, 1)))

    side = 20
    bands = {0: 6.3, **{side**axis: -1.1 for axis in range(3)}, **{-(side**axis): -0.9 for axis in range(3)}}
    yield "sparse LU", partial(splu, sparse.diags(list(bands.values()), list(bands), (side**3, side**3), format="csc"))


def time_here() -> dict[str, float]:
    np.linalg.inv(np.identity(200))  # This starts the library.
    return {name: timeit.timeit(work, number=1) for name, work in workloads()}


def time_under(library: str) -> dict[str, float]:
    environment = os.environ | {"LD_PRELOAD": os.path.abspath(library)}
    # OpenBLAS must choose its own kernels.
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        environment.pop(name, None)
    return json.loads(subprocess.check_output([sys.executable, __file__, "--here"], env=environment))


def compare(idem: str, peer: str, rounds: int) -> None:
    runs = [(time_under(idem), time_under(peer)) for _ in range(rounds)]
    ratios = []
    for name in runs[0][0]:
        ours, theirs = (min(pair[side][name] for pair in runs) for side in (0, 1))
        ratios.append(ours / theirs)
        print(f"{name:16}{1e3 * ours:9.1f} ms{1e3 * theirs:9.1f} ms{ratios[-1]:7.2f}")
    print(f"mean {statistics.geometric_mean(ratios):.2f}, worst {max(ratios):.2f}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--here"]:
            json.dump(time_here(), sys.stdout)
        case [idem, peer, *rounds] if os.path.isfile(idem) and os.path.isfile(peer):
            compare(idem, peer, int(rounds[0]) if rounds else 3)
        case _:
            sys.exit(__doc__)

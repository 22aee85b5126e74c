"""Solves under a timer and a sampling profiler, and then in forked workers. .ci/hosts runs it under the preload."""

import faulthandler
import multiprocessing
import os
import signal
import sys

import numpy as np


def solve(order):
    a = np.random.default_rng(order).standard_normal((order, order))
    return np.linalg.solve(a, a @ a).tobytes()


def main():
    orders = range(20, 260, 40)
    want = [solve(order) for order in orders]

    samples = []
    signal.signal(signal.SIGPROF, lambda _, frame: samples.append(frame.f_code.co_name))
    signal.setitimer(signal.ITIMER_PROF, 0.001, 0.001)
    with open(os.devnull, "w") as sink:
        faulthandler.register(signal.SIGALRM, sink, all_threads=False)
        signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
        while len(samples) < 50:
            if [solve(order) for order in orders] != want:
                sys.exit("the bits changed under the timers")
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.setitimer(signal.ITIMER_PROF, 0)

    os.utime(os.environ["LD_PRELOAD"])
    with multiprocessing.get_context("fork").Pool(2) as pool:
        if pool.map_async(solve, orders).get(timeout=120) != want:
            sys.exit("the bits changed in a worker")


if __name__ == "__main__":
    main()

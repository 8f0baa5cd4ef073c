"""A PI controller for controlled.yaml. Its argument is the port at which "mbs cosim" waits."""

import pathlib
import sys

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[2] / "cosim" / "remote" / "clients"))
import mbs_remote

now = integral = 0.0


def advance(t, inputs):
    global now, integral
    target, angle = (polynomial[0] for polynomial in inputs)
    integral += (t - now) * (target - angle)
    now = t
    return [4 * (target - angle) + 8 * integral]


mbs_remote.dial(int(sys.argv[1]), timeout=60).serve(["target", "angle"], ["voltage"], advance)

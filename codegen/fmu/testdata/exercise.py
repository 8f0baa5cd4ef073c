"""Drives the motor-pendulum FMU through FMPy, and fails on the first surprise."""
import sys

import fmpy
from fmpy import fmi2, fmi3
from fmpy.fmi1 import FMICallException

folder = fmpy.extract(sys.argv[1], unzipdir=sys.argv[1] + '.unpacked')
description = fmpy.read_model_description(folder)
reference = {v.name: v.valueReference for v in description.modelVariables}
modern = description.fmiVersion == '3.0'


class Pendulum:
    def __init__(self, start=0.0, **values):
        kind = fmi3.FMU3Slave if modern else fmi2.FMU2Slave
        self.fmu = kind(guid=description.guid, unzipDirectory=folder, instanceName='100% %s',
                        modelIdentifier=description.coSimulation.modelIdentifier)
        self.fmu.instantiate()
        self.time = start
        self.set(**values)
        if modern:
            self.fmu.enterInitializationMode(startTime=start)
        else:
            self.fmu.setupExperiment(startTime=start)
            self.fmu.enterInitializationMode()
        self.fmu.exitInitializationMode()

    def set(self, **values):
        (self.fmu.setFloat64 if modern else self.fmu.setReal)([reference[name] for name in values], list(values.values()))

    def get(self, name):
        return (self.fmu.getFloat64 if modern else self.fmu.getReal)([reference[name]])[0]

    def run(self, steps, interval):
        for _ in range(steps):
            self.fmu.doStep(self.time, interval)
            self.time += interval
        return [self.get(name) for name in ('angle', 'rate', 'current', 'fy')]

    def method(self, name):
        """FMI 2 spells FMUstate and deSerialize; FMI 3 FMUState and deserialize."""
        return next(getattr(self.fmu, m) for m in dir(self.fmu) if m.lower() == name)


def refused(action):
    try:
        action()
    except FMICallException:
        return True
    return False


alone = Pendulum().run(50, 0.02)

# Instances are independent.
first, second = Pendulum(), Pendulum(target=-1.0, kp=4.0)
for _ in range(50):
    ours, theirs = first.run(1, 0.02), second.run(1, 0.02)
assert ours == alone, (ours, alone)
assert theirs[0] < 0 < ours[0] and second.get('kp') == 4 and first.get('kp') == 10

# A state replays exactly, in another instance and after other parameters too.
state = first.method('getfmustate')()
data, then = first.method('serializefmustate')(state), first.time
future = first.run(20, 0.013)
first.set(R=5.0, target=0.0)
assert first.run(3, 0.01) != future
for pendulum, saved in ((first, state), (second, second.method('deserializefmustate')(data))):
    pendulum.method('setfmustate')(saved)
    pendulum.time = then
    assert pendulum.run(20, 0.013) == future
assert refused(lambda: second.method('deserializefmustate')(b'x' + data[1:]))

# Any communication step, and any start time. The bounds are the case's tolerances.
for start, steps in ((0.0, 777), (0.0, 3001), (1000.0, 7)):
    result = Pendulum(start).run(steps, 1 / steps)
    assert all(abs(a - b) < bound for a, b, bound in zip(result, alone, (3e-4, 2e-3, 2e-3, 0.05))), (steps, result, alone)

assert refused(lambda: Pendulum().set(target=float('nan')))
assert refused(lambda: Pendulum().set(angle=1.0))
assert refused(lambda: Pendulum().fmu.doStep(0.5, 0.1))
assert refused(lambda: Pendulum(L=0.0))
print('all held')

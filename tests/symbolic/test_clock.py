import gc

from symbolic import clock


class Litter:
    """Only a collection frees it, and that reads the clock."""

    def __init__(self, readings):
        self.itself, self.readings = self, readings

    def __del__(self):
        self.readings.append(1000.0)


def test_a_full_collection_of_garbage_costs_no_time(monkeypatch):
    readings = [0.0]
    monkeypatch.setattr(clock.time, "process_time", lambda: readings[-1])
    for name in ("_uncounted", "_used", "_stale_at", "_MOMENT"):
        monkeypatch.setattr(clock, name, 0.0)
    Litter(readings)
    gc.collect()
    assert (readings[-1], clock.now()) == (1000, 0)
    readings.append(1001.0)
    assert clock.now() == 1

import pytest

import floorflow as ff

MODEL_KEYS = ("resources", "run", "routing", "on_start", "plan", "access", "parameters")


class Played:
    """One run, in minutes. `done` has the times of leaving, by type and then by number."""

    def __init__(self, *blocks, **keys):
        self._left = []
        model = {key: keys.pop(key) for key in MODEL_KEYS if key in keys}
        source = [ff.Source(**keys)] if keys else []
        flow = [*source, *blocks, ff.Sink(name="done", on_enter=self._note)]
        self.results = ff.Model(flow=flow, time_unit="min", **model).run()
        self.done = [round(time, 9) for *_, time in sorted(self._left)]
        self.numbers = [number for _, number, _ in sorted(self._left)]

    def _note(self, entity):
        self._left.append((entity.type, entity.number, entity.run.now))

    def __getitem__(self, metric):
        return pytest.approx(self.results[metric].mean)


@pytest.fixture
def play():
    """Takes the blocks before the Sink `done`, and the keys of the model and of a first Source."""
    return Played

from types import SimpleNamespace

from ltmm.analysis import plots


def test_the_overlap_shows_every_member():
    solved = {"a": {0, 1, 2}, "b": {0, 1}, "c": {0, 1}, "fourth": {3}, "fifth": set()}
    config = SimpleNamespace(retrievers=["a", "b"], generators=solved)
    figure = plots.overlap(
        SimpleNamespace(config=config, solved=solved.get, data=SimpleNamespace(labels=[0] * 4))
    )
    names = [label.get_text() for label in figure.axes[1].get_yticklabels()]
    counts = [bar.get_width() for bar in figure.axes[1].patches]
    assert dict(zip(names, counts, strict=True)) == {"a + b + c": 2, "a": 1, "fourth": 1, "fifth": 0}

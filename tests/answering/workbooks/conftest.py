import pytest
from synthetic_workbooks import write_workbook

import ltmm


@pytest.fixture
def check(tmp_path):
    def check(sheets, expected, edit=None):
        """Each question must get its answer, surely. None stands for no sure answer."""
        path = write_workbook(tmp_path / "book.xlsx", sheets, edit)
        answers = ltmm.ask(path, list(expected))
        wrong = [
            f"expected {wanted!r}: {answer}"
            for answer, wanted in zip(answers, expected.values(), strict=True)
            if (answer.value if answer.confidence >= 0.5 else None)
            != (wanted if wanted is None or isinstance(wanted, str) else pytest.approx(wanted))
        ]
        assert not wrong, "\n\n".join(wrong)
        return answers

    return check

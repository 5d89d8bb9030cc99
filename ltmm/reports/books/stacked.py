"""Rows such as `Actual`, `Budget` and `Last year`, which take their name from the account above them."""

from itertools import groupby

from ltmm.quantities.phrases import phrases
from ltmm.reports.books.labels import names_last_year
from ltmm.reports.books.scenarios import is_only_scenarios, split_variance
from ltmm.reports.columns import AlignedRow


def _is_a_version(line: AlignedRow) -> bool:
    name = line.name
    if not any(line.cells) or phrases(name) or "total" in name.lower():
        return False
    is_a_variance, rest = split_variance(name, among_scenarios=True)
    return is_only_scenarios(name) or names_last_year(name) or (is_a_variance and rest[:2] in ("", "vs"))


def _has_one_account(above: list[AlignedRow]) -> bool:
    """A `Budget` under several costs is that of them all, and not of the last."""
    last = above[-1]
    is_alone = not any(last.cells) or len(above) == 1 or not any(above[-2].cells)
    return bool(last.name) and not phrases(last.name) and (is_alone or "total" in last.name.lower())


def with_accounts_named(lines: list[AlignedRow]) -> list[AlignedRow]:
    """Each becomes a row such as `Rent Budget`, in the place of a heading `Rent`."""
    found: list[AlignedRow] = []
    above: list[AlignedRow] = []
    for are_versions, run in groupby(lines, _is_a_version):
        own = list(run)
        if are_versions and above and (own[0].indent > above[-1].indent or _has_one_account(above)):
            account = above[-1] if any(above[-1].cells) else found.pop()
            name = account.name.rstrip(": ")
            own = [line._replace(name=f"{name} {line.name}", indent=account.indent) for line in own]
        found += own
        above = own
    return found

"""The words that ask for an operation, as patterns over marked text."""

import re


def _any(words: str) -> re.Pattern[str]:
    """Words and phrases with commas between them."""
    return re.compile(rf"(?<![\w@])(?:{words.replace(', ', '|')})(?!\w)")


RISE = _any(
    "increase[ds]?, increasing, rise, rises, rose, risen, rising, "
    "(?<!add )(?<!added )(?<!give )(?<!gave )up, gain(?:ed)?, climb(?:ed)?, jump(?:ed)?, expand(?:ed)?, "
    "expansion, widen(?:ed)?, improve[ds]?, improvement, recover(?:y|ed)?, build, built, "
    "(?<!value )added(?! up| together| back), incremental, regain(?:ed)?, soar(?:ed)?, surge[ds]?, "
    "add(?= in | during| over| compared| versus| between| @p| ,|$), "
    "stepped, step(?= up), rebound(?:ed)?, ramp(?:ed)?, uplift, accelerated?"
)
FALL = _any(
    "decrease[ds]?, decreasing, decline[ds]?, declining, fall, falls, fell, fallen, falling, "
    "drop(?:ped|s)?, down, shr[iau]nk(?:ing)?, cut, reduced?, reduction, contracted, contraction, "
    "(?<=margin )contract, step(?= down), w?ent away, go away, "
    "compress(?:ed|ion)?, narrow(?:ed)?, ero(?:ded?|sion), slip(?:ped)?, slid, slide, dip(?:ped)?, "
    "deteriorat(?:ed?|ion), worsen(?:ed)?, lose, lost, g[ai]ve up, tumbled?, plunged?, slump(?:ed)?, "
    "slow(?:ed)?(?! moving), decelerated?, "
    "sank, sink, dr[ae]wn? down, disappear(?:ed)?, burn(?:ed|t)?(?: through)?, shed"
)
CHANGE = _any(
    "change[ds]?, delta, move[ds]?, movement, swing, swung, variance, variation, shift(?:ed)?, "
    "fluctuation, differ(?:ence|ent|ed)?, trend(?:ed)?"
)
GROWTH = _any("grow, grows, grew, grown, growing, growth, how (?:fast|quickly|rapidly), what (?:rate|pace)")
HOW_MUCH_GROWN = re.compile(r"\bhow much\b.*\bgr[eo]wn?\b")
OVER_A_YEAR = _any("yoy, qoq, sequential(?:ly)?")
AGAINST = _any("versus, against, compared?(?: with| to)?, relative to, than")
COMPOUND = _any("cagr, compound(?:ed|ing)?(?: annual)?, annuali[sz]ed")
AVERAGE = _any("average[ds]?, averaging, mean")
SUM = _any(
    "sum(?:med)?(?: up)?, add(?: up| together)?, added (?:up|together), combined?, together, "
    "cumulative(?:ly)?, aggregate, altogether, tally"
)
TOTAL = _any("total(?:ed|led|s)?")
RANKS = {"second": 2, "2nd": 2, "third": 3, "3rd": 3}
HIGHEST = _any(
    "highest, largest, biggest, greatest, most, best, top, strongest, fastest, quickest, maximum, max, "
    "peak(?:ed)?, fattest, widest, richest, leading, led, steepest, sharpest"
)
LOWEST = _any(
    "lowest, smallest, least, worst, weakest, slowest, thinnest, fewest, minimum, min, narrowest, trough"
)
MORE = _any(
    "more, higher, larger, bigger, greater, better, stronger, faster, wider, quicker, ahead(?: of)?, "
    "above, over"
)
LESS = _any(
    "less, fewer, lower, smaller, worse, weaker, slower, thinner, narrower, behind, below, under, short of"
)
EXCEEDS = _any(
    "exceed(?:s|ed)?, cover(?:s|ed)?, outpaced?, outgr[eo]w, outstrip(?:ped)?, surpass(?:ed)?, "
    "(?<!the )top(?:ped)?(?! selling), beat, overt(?:ake|aken|ook), outweigh(?:ed)?, outspend, "
    "(?<!well )fund(?:ed)?(?! ratio| status), "
    "pass(?:ed)?(?= [$€£\\d]), cross(?:ed)?(?= [$€£\\d]), reach(?:ed)?(?= [$€£\\d]), hit(?= [$€£\\d])"
)

IN_PERCENT = _any("percent(?: wise| terms)?")
IN_POINTS = _any("basis points?, percent points?, p?pts?, pp, points")
IN_MONEY = re.compile(
    r"\b(?:dollars?|euros?|pounds|usd|absolute|what amount|millions|billions|thousands)\b|[$€£]"
)
HOW_MANY = _any("how many, number of, count")
SHARE = "percent|share|portion|proportion|fraction|part|slice|mix|weight|contribution|piece|chunk"

# In these, `up` and `down` are no direction.
PHRASAL = re.compile(
    r"(?:(?<=\bpull)|(?<=\blook)|(?<=\btied)|(?<=\bmake)|(?<=\bmakes)|(?<=\bmade)|(?<=\btake)"
    r"|(?<=\btook)|(?<=\bend)|(?<=\bended)|(?<=\bbreak)|(?<=\bshow)|(?<=\bate)|(?<=\beat)"
    r"|(?<=\beaten)|(?<=\bused)|(?<=\bsum)|(?<=\btotal)|(?<=\bheld)|(?<=\bhold)) (?:up|down)\b"
)
REFERS_BACK = _any("that, it, this, those, they, them")
VERBS = (
    r"give|calculate|compute|tell|show|report|state|express|add|sum|work out|find|get|pull|derive|"
    r"take(?! rate)|provide|determine|estimate|divide|back into|back out(?= @p)|look up|check|fill|run(?= it)"
)
REQUEST = re.compile(
    rf"(?:^|[,:] |\b(?:and|then|please|you) )(?:{VERBS})\b|\b(?:needs?|wants?|asks for|like to know)\b"
)
ASKING = re.compile(r"(?:^|[,:] )(?:by )?(?:what|how|which(?! (?:is|are|we|i|the|it|for|\w+s)\b))\b")
ASKS = _any("what, whats, how, which, who, whose, when, where")
WHICH = re.compile(
    r"(?:^|[,:] |\b(?:in|of|for|tell me|know) )"
    r"(?:where (?=was|were|is|did).*(?:best|worst|est\b)|who|whose|when"
    r"|(?<=, )where(?= did)(?!.* (?:stand|land|end|come))"
    r"|which(?! for \w+ is\b)"
    r"|what (?=(?:fiscal )?(?:year|quarter|month)\b))"
)
YES_OR_NO = re.compile(
    r"(?:^|[,:] |^(?:and|so|ok) )(?:is|are|was|were|did|does|has|have|had|do(?! you| we| i\b))\b"
)
NEGATION = _any("not, never, no longer, isn, wasn, didn, doesn")
WANTS_THE_SIZE = re.compile(
    r"\bhow much\b|\b(?:give|want|need|tell)\b.*\b(?:change|difference|points|percent|figure|"
    r"multiple|ratio)\b"
)
NO_NUMBER = re.compile(r"^(?:why|explain|describe|summari[sz]e|what (?:drove|caused|drives|explains))\b")

# Words of arithmetic that no pattern here reads. They send a question to the generator.
OTHER_ARITHMETIC = _any(
    "ratio, rate, return, roi, per, times, multiple, percent, portion, proportion, fraction, share, if, "
    "assuming, would, will, without, excluding, including, range, net, gap, outperform(?:ed)?, plus, "
    "minus, implied, considering, expected, and, between, after, before, next, value, cost, price"
)
ALL = [
    RISE,
    FALL,
    CHANGE,
    GROWTH,
    OVER_A_YEAR,
    AGAINST,
    COMPOUND,
    AVERAGE,
    SUM,
    TOTAL,
    HIGHEST,
    LOWEST,
    MORE,
    LESS,
]
ALL += [EXCEEDS, OTHER_ARITHMETIC]
WORDS = frozenset(re.findall(r"[a-z]{4,}", " ".join([SHARE, *(pattern.pattern for pattern in ALL)])))
WORDS |= {"increase", "decrease", "decline", "change", "percentage", "multiply", "divide", "subtract"}


def without(text: str, *patterns: re.Pattern[str]) -> str:
    for pattern in patterns:
        text = pattern.sub(" ", text)
    return " ".join(text.split())

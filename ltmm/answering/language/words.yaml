# How words are compared, in questions and reports alike.

# Each is read as the spelling before the colon.
spellings:
  us: united states of america, united states, usa, domestic, stateside
  international: >-
    intl, int l, internationally, foreign, overseas, abroad, non us, ex us, ous, outside the us, outside of the us, outside us,
    outside the united states, outside of the united states
  classa: class a
  uk: united kingdom
  asia pacific: apac
  latin america: latam
  north america: north american
  europe: european
  asia: asian
  canada: canadian
  china: chinese
  japan: japanese
  germany: german
  france: french
  mexico: mexican
  emea: europe middle east and africa, europe the middle east and africa, europe middle east africa
  rest of world: rest of the world
  worldwide: global, globally, ww, company wide, companywide, firmwide, firm wide
  average: avg
  advertising: ad, ads
  revenue: rev, revs
  operating: op, oper
  operations: ops
  expense: exp
  balance: bal
  amount: amt
  year: yr
  years: yrs
  quarter: qtr
  percent: pct, per cent, percentage, percentages
  versus: vs
  yoy: y / y, year over year, year on year, yr over yr, yr / yr, y o y
  qoq: q / q, quarter over quarter, quarter on quarter
  basis points: bps, bp, bips
  excluding: excl, ex, exclusive of
  including: incl, inclusive of
  long term: lt, longterm
  short term: st, shortterm
  noncurrent: non current
  noncontrolling: non controlling
  nonoperating: non operating
  noncash: non cash
  pretax: pre tax
  adjusted: adj, non gaap, nongaap
  cash flow: cashflow, cash flows, cashflows, cf
  shareholders: stockholders, shareowners, stockholder, shareholder, shareowner
  amortization: amortisation
  capitalized: capitalised
  unrecognized: unrecognised
  recognized: recognised
  authorization: authorisation
  license: licence
  program: programme
  programs: programmes
  fte: ftes
  repurchase: buyback, buy back, bought back
  repurchasing: buying back
  repurchases: buybacks, buy backs
  research and development: r&d, rnd
  selling general and administrative: sg&a, sga
  general and administrative: g&a
  sales and marketing: s&m
  depreciation and amortization: d&a
  depreciation depletion and amortization: dd&a
  property plant and equipment: pp&e, ppe, ppne
  in process research and development: ipr&d
  earnings per share: eps
  dividends per share: dps
  remaining performance obligation: rpo
  current remaining performance obligation: crpo
  accounts receivable: ar, a / r
  accounts payable: ap, a / p
  foreign exchange: fx, forex
  health care: healthcare
  ecommerce: e commerce
  change: chg
  gaap: us gaap
  previously reported: originally reported, previously stated, originally stated
  additions: adds
  impairment: writedown, write down, writedowns
  work in process: wip, work in progress
  number: "#, num"
  commercial paper: cp
  writeoff: write off, write offs, writeoffs, written off, wrote off
  fair value: market value, fair market value
  finished goods: finished products, finished product
  noncontrolling interests: minorities
  comparable: comp store, same store, like for like

# Everyday wordings of a question, as patterns, each with the wording that the readers know. They apply in order.
rewordings:
  'increase ?(?:/|or)? ?\(?decrease\)?': 'change'
  '\b(?:form )?(?:10|20|8)-?[KQF]s?\b': ' filing '
  '\bqtr\b': 'quarter'
  '(?:\bno\.|\bnumber|#) ?1 (?=\w+ by )': 'largest '
  '(?:\bno\.|\bnumber|#) ?2 (?=\w+ by )': 'second largest '
  '(?:\bno\.|\bnumber|#) ?3 (?=\w+ by )': 'third largest '
  '\bthe half\b(?![- ]year| of)': 'the half-year'
  '\b(?:first )?(1[34]|2[67]|39|40|5[23])[- ]weeks?\b(?![- ](?:periods? )?end)': '\1 weeks ended'
  '\btrailing[- ](?:twelve|12)[- ]months?\b': 'TTM'
  '(?<=\bwere )open\b|(?<=s )open(?= at| as of)': ''
  '\b(?:twelve|12) months (?:ago|before|earlier)\b': 'a year earlier'
  '\bout-?(?:sell|sold)\b': 'revenue exceed'
  '\bout-?earn(?:ed)?\b': 'profit exceed'
  '\bso far(?: this (?:fiscal |financial )?year| (?:in|for))?\b': 'year to date'
  '\b(?:this|the|current)(?: current)? (?:fiscal |financial )?(?=year to date)': ''
  '\b(?:this|the|current)(?: current)? (?:fiscal |financial )?year year to date': 'year to date'
  '\b(for|by|during|through) (?-i:May)\b(?!,? \d)': '\1 in May'
  '\b(first|second|third|fourth) financial quarter': '\1 quarter'
  '\b(costs?|give|gave|tell|show|owes?|pa(?:y|id)|brought|earned) (?-i:us)\b': '\1'
  '\bthan last(?=[?.,]|$)': 'than last year'
  '\b(?:rolling|last) (?:twelve|12)[- ]months(?: to| ending| through)\b': 'twelve months ended'
  '\b(?:stay(?:ed)?|ke(?:ep|pt)|remain(?:ed)?|c[oa]me in) (?=(?:\w+ )?(?:within|under|below|above|over)\b)': ''
  '\b(?:clients|customers) (?:still )?owe(?: us)?\b': 'accounts receivable'
  '\bwe (?:still )?owe (?:our )?(?:suppliers|vendors)\b': 'accounts payable'
  '\b(?:(?:setting|leaving|putting) aside|(?:apart|aside) from|except for|omitting|had there been no)\b': 'excluding'
  '\b(?:with|if|once) ([^,?.]+?) (?:(?:is|are|was|were) )?(?:(?:stripped|taken|backed) out|removed|excluded)\b': 'excluding \1'
  '(?<=\w) if (?:you|we|I) add back\b': ' plus'
  '\b(?:calculated|computed) by (?=dividing|subtracting|adding)': 'defined as '
  '\bif (?:you|we|I) (?:exclude|remove|(?:take|strip|leave) out)\b': 'excluding'
  '\bif (?:you|we|I) (?:take|strip|leave) (?![QH]\d)([^,?]+?) out\b': 'excluding \1'
  '((?:excluding|without) [^,?]+?) (?:from|of|in) (?:both|either|each) (?:years?|periods?|quarters?)': '\1'
  ',? if (?:you|we|I) (take|start with|divide|subtract)\b': ': \1'
  '\b(?:comes?|coming|falls?|falling) due\b': 'due'
  '\bdue within a year\b': 'due within one year'
  '\bas a return on\b': 'as a percent of'
  '\b(?:cash )?(did .+? )return(?: to \w+)? (?:through|via|in) (?=dividends|(?:share |stock )?(?:buy|repurchase))': '\1spend on '
  '\b(was|were|is|are|did|does)n[''’]t (?=from|in\b|come)': '\1 not '
  '\b(more than|over) half of\b': '\1 50 percent of'
  '\b(more than|over) (?:a|one)[- ]third of\b': '\1 33.33 percent of'
  '\b(more than|over) two[- ]thirds of\b': '\1 66.67 percent of'
  '\b(?:all|every) (?:segment|region|business)(?:e?s)? (?:other than|except|but)\b': 'the company excluding'
  '\b(?:start|begin|enter) ((?:fiscal |FY ?)?\d+|the (?:year|quarter)) with\b': 'have at the start of \1'
  '^how much (?:debt )?did ((?:\S+ ){1,3})borrow(?= in | during )': 'what was \1debt issued'
  '\bwhat happened to\b': 'what was the change in'
  '\bbetween them\b': 'combined'
  ' for me\b': ''
  '\bmake or lose\b': 'earn'
  '\bboth (?:slices|pieces|portions|parts) of\b': 'all'
  '\b(?:per|for each|for every) dollar of ([^,?]+), how much ([^?]+)': 'what was \2 divided by \1'
  '\b(?:per|for each|for every) dollar of\b': 'per'
  '\bfirst two quarters\b': 'first half'
  '\b(?:january|april|july|october|jan|apr|jul|oct)(?:[-–]| to )(\w+ quarter)\b': '\1'
  '\bthe (?:two|three|four|five) (fiscal )?years,? (?=(?:FY ?\d\d|(?:FY ?)?\d{4})\b)': '\1'
  ', ((?:FY ?|fiscal )?\d{4}) (?:minus|less) ((?:FY ?|fiscal )?\d{4})(?=[?.]|$)': ', change from \2 to \1'
  '\b((?:three|six|nine|twelve) months) to (?=(?:\d\d? )?(?-i:[A-Z][a-z]{2,}))': '\1 ended '
  '\bover (?=the (?:quarter|year|period)[''’]s (?!first|second|third|fourth|last|final))': 'divided by '
  '(?<=\d) on (?:year|period|quarter)[- ]end (?=[a-z])': ' on closing '
  '\bas a positive (?=percent|%|share)': 'as a '
  '\b(part|full)[- ]timers\b': '\1-time employees'
  '(?<=\w) (?:leaving|stripping|backing) out\b': ' excluding'
  '\bafter (?:also )?(?:deducting|subtracting)\b': 'less'
  '\b(?:before (?:deducting|subtracting)|after (?:also )?adding back)\b': 'plus'
  ', (?:and )?adding back\b': ', plus'
  ', with ([^,?.]+?) added back(?: too| as well)?': ', plus \1'

# Words that never tell figures apart.
stop: >-
  a about am an and any are as at be been being but by can could did do does doing for from had has have having he her
  here his how i if in into is it its just me my of on onto or our ours please s she should so some than that the their
  theirs them then there these they this those to upon was we were what whats when where which while who whom whose
  will with within would you your ll ve re d m t

# Words that leave a row's meaning as it is: `Total net sales` are sales.
neutral: >-
  total net consolidated worldwide company group reported gaap amount balance end ending period year fiscal quarter
  inc corporation corp co plc ltd common segment overall all actual unaudited restated note continued dollar less

# Words that a question may hold without the report having them. They still count where it does.
ordinary: >-
  account accounted achieve achieved across actually again ago ahead almost alone already also altogether amounted
  amounts analyst annual annually answer anyway approximate approximately around arrive ask assume attributable
  available away back ballpark base based basis become began begin big biggest bill billion billions bit book booked
  books both bottom break breakdown bring bringing brings brought business businesses buy cash returned compare tied left calculate calculated
  calculation call came carried carries carry carrying category check clock clocked close closed closing come comes
  coming companies compute computed confirm consider considering consume consumed contribute contributed contributes
  contribution corporate count cumulative curious currently data date deliver delivered derive derived describe
  detail details determine disclose disclosed discloses division document dollars done drive drove during each earn
  earned earns eat eaten either employ employed employs ended ends entire entirely equal equals estimate euro euros
  even ever exact exactly exited express expressed far figure figures file filed filing filings final finally find
  finish finished firm following footnote form found front full further gave generate generated generates generating
  get gets getting give given gives go goes going gone good got grab great guys happen happened headline held help
  hey hi hit hold holding holds hmm implied imply incur incurred indicate info information instead item itself keep
  kept kind know land landed large last lately latest let level like line list listed log logged look looked looking
  looks made major make makes making management many maybe mean measure measured metric might million millions model
  money most much must name need needed now number numbers off official ok okay one only operate operated operates out
  outlay over own owned owns paid part pay paying pays place plug point portion post posted pounds present presented
  pretty print printed produce produced provide provided provides pull pulled put question quick quickly quite quote
  ran rate reach reached read real really receive received recent recently recognize recognized record recorded records
  reference remind report reportable reporting reports represent represented represents result resulted results right
  rough roughly round run running runs said same sat say says section see sell sheet show showed showing shown shows
  simple simply sit sits sitting size sold sort source specifically spend spending spends spent stand standing stands
  state stated statement statements still stood such sure table take taken takes taking tell term terms thank thanks
  thing think thousand thousands through throughout tied time timeframe today together told took totaled totaling
  totalled totals turn turned typical under unit up us$ usd use used using value valued want wanted way well went whole
  wise wondering work worked working worth write yet too saw seen owe owed kindly tracker workbook spreadsheet tab plain called named belong belongs
  component piece remainder via according per unadjusted outstanding geography geographic region
  market markets brand franchise product products unit

# Words that show a row or column to be a part of the world.
places: >-
  us international america americas europe emea asia pacific africa canada mexico china japan india uk germany france
  brazil australia world hemisphere countries

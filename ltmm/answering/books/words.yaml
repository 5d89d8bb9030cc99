# What the words of an account's name say about it.

# It is a level, which a longer period closes with and does not add up.
levels: >-
  balance closing ending end outstanding headcount heads fte employees mrr arr backlog pipeline cash bank debt loan
  borrowings overdraft inventory stock receivables debtors payables creditors assets liabilities equity reserves
  customers members subscribers users accounts clients stores seats runway active mau wau dau arrears unbilled wip
# These make a level of it whatever it stands under.
balances: balance closing ending end outstanding headcount mrr arr backlog carried
# These are levels where they are counted.
counted_levels: manpower staff people workers volunteers students pupils patients beds residents vehicles sites branches
# So does standing in a total of these.
stocks: assets liabilities
# These make a level of revenue.
recurring: recurring
# A longer period starts with it.
openings: opening beginning start brought
# These make a flow of a level: `New customers`, `Cash receipts`.
flows: >-
  new churned lost added additions hires leavers joiners won cancelled flow flows inflow outflow burn receipts payments
  paid received repaid repayment drawn drawdown interest fees charges cost costs expense spend purchases change movement
  increase decrease sales revenue income bad compensation acquisition collected collections disbursements
  raised raise issued issuance proceeds injection generated
  sold takings used refunds
# So do these, at the end of a name: `Store visits`, but not `Order backlog`.
events: visits orders transactions calls tickets sessions admissions hours nights weeks trips
# It neither adds up nor closes.
rates: >-
  average per rate ratio margin price yield score nps index cac ltv arpu arpa acv aov dso dpo dio days multiple adr
  revpar asp
costs: cost costs expense expenses expenditure spend spending spent overheads opex cogs outgoings bill disbursements outflows payments
# These are only some of the costs, where a workbook has a section of that name.
sections_of_costs: overheads opex cogs
# These are costs where nothing around them says otherwise.
usual_costs: >-
  rent wages salaries payroll utilities insurance travel marketing advertising freight fuel repairs labour labor overtime
  electricity heating cleaning telephone postage stationery
# Less of these is better, as it is of a cost.
unwelcome: >-
  complaints cancellations churn churned leavers attrition arrears overdue refunds chargebacks fraud waste wastage scrap
  shrinkage defects errors incidents accidents falls downtime sickness absence voids vacancy wait delays burn
income: revenue sales turnover income takings receipts
profits: profit margin contribution ebitda ebit surplus result earnings
# They leave a name as it is: `Closing cash`, `Members at month end`.
idle: closing ending end month period balance outstanding o bank hand memo happens
negating: non
# What is spent per one of these is revenue.
buyers: cover guest customer visitor head transaction order visit passenger
# An account with one of these is only some of what the rest of its name says: `New patients`.
subsets: new lost churned won cancelled failed overdue other
# A question with these asks for a balance, and with the next for none.
owing: balance owe owed owing
deeds: spend spent add bought buy
# An `income` with one of these is a profit.
not_all_income: net operating before after pretax comprehensive
# In an account's name, these name no scenario.
planning: plan planned expected projected target
revised: revised amended adjusted latest current working final
# A `which` of these, with no measure, is of the accounts that make up the revenue.
sorts_of_income: product service stream channel
# A column of just these counts whatever its row is.
volumes: units volume qty quantity sold number
# Under a title with one of these, every row is a level.
titles_of_levels: headcount fte
# Beside the name of a cost, these add nothing: `legal fees`.
charges: fees charges
# Over a column, these make it another measure of its rows.
measuring: >-
  percent per average change growth movement increase decrease next prior previous last remaining left run rate
  annualised annualized share mix margin ratio index versus go committed commitments encumbered encumbrances units volume
# Columns with such names are times or versions that were not understood, and no businesses to add up.
no_businesses: >-
  month mth week period quarter year date ytd prior previous last current next actual budget plan goal result
  difference change percent per average opening closing balance debit credit units volume qty quantity revenue cost profit
  margin price hours headcount autumn spring summer winter term
# A part with such a name is the whole.
wholes: total portfolio estate chain group consolidated company combined overall all
# Of several such parts, this is the one after eliminations.
groups: group consolidated consolidation consol
# Parts with such names are sums of others, corrections to their sum, or what belongs to none of them.
subtotals: total subtotal sum aggregated
eliminations: eliminations elims elim intercompany interco adjustments
unassigned: specified unspecified unassigned unallocated unclassified
# Parts with such names are alternatives, and are never added.
cases: case scenario base upside downside bull bear best worst optimistic pessimistic stress
# Under the heading `Sales`, these show it to be a department.
costs_of_a_team: salaries wages payroll travel commissions
# So are parts with no other word than these.
versions: >-
  low mid medium high conservative moderate aggressive expected likely stretch version draft final original revised old
  new initial previous prior current latest copy option alt alternative a b c outturn approved proposed
# What stands under such a heading is a movement, whatever it is called.
movements: receipts payments inflows outflows disbursements collections
# With these, `debtors` and `creditors` are what came from them or went to them.
paying: pay paid come came collect receive
# What a question may call the parts, and what the accounts.
sorts_of_parts: >-
  entity entities country countries region site location branch store shop office department team division unit
  directorate business area segment subsidiary company plant centre center class fund project scenario case sheet tab
# Only a `which` calls them so, as `marketing` has the same stem.
rare_sorts_of_parts: market
# Over the names of rows, these say that they are parts too.
heads_of_parts: >-
  market property building asset hotel restaurant outlet clinic hospital school campus depot warehouse factory farm
  practice surgery gym cafe pub nursery studio club venue channel brand product programme program territory city
sorts_of_accounts: line item account category type stream source row single individual

# Each line has ways to say one thing. One that a workbook lacks is read as the one that it has.
synonyms:
  - intercompany, internal, intra-group, intragroup, other group companies, within the group
  - external customers, external, third party, third parties, outside customers
  - payroll, staff costs, personnel costs, personnel expenses, people costs, employee costs, staffing, wages, salaries
  - net cash flow, net cash outflow, net cash inflow, net movement in cash, net change in cash, net cash movement
  - receipts, inflows, take in
  - disbursements, outflows, payments, outgoings
  - joiners, people joined, members joined, new members
  - leavers, people left, members left
  - cancellations, people cancelled, members cancelled, customers cancelled
  - overheads, opex, operating expenses
  - profit, surplus
  - drinks, beverage, beverages, wet
  - labor, labour
  - depreciation, depr
  - freight, shipping, carriage
  - marketing, advertising
  - inventory, inventories, stock, stocks
  - online, e-commerce, ecommerce, e-com, ecom, web, webshop, website, internet
  - distance, km, kilometres, kilometers, mileage
  - footfall, visitors, foot traffic, people came through the door, people through the door
  - passengers, boardings, patronage, ridership, riders
  - rooms sold, room nights, occupied rooms, rooms occupied, room nights sold
  - arrears, overdue
  - customers lost, lost customers, churned customers, customers churned, logos lost, churned logos, lost logos
  - new customers, customers won, new logos, logos won, new clients, clients won, customers added
  - cash burn, net burn, cash used in operations
  - no-shows, dnas, failed to attend, did not attend, missed appointments
  - punctuality, on-time running, on-time performance, on-time delivery
  - refunds, returns
  - dscr, debt service cover ratio, debt service coverage ratio, debt service coverage, debt service cover
  - deferred income, deferred revenue, unearned revenue, fees received in advance, fees in advance, prepaid fees
  - tpv, total payment volume, payment volume, payments volume, processed volume
  - gmv, gross merchandise value, gross merchandise volume
  - output, generation, production
  - rent, rental
  - telephone, phone, telecoms, telephony
  - motor, vehicle
  - accountancy, accounting, bookkeeping
  - recruitment, recruiting, hiring
  - tyres, tires
  - fuel, diesel, petrol
  - utilities, energy, light and heat, heat and light, gas and electricity
  - electricity, power
  - premises, occupancy costs, property costs, accommodation costs
  - repairs and maintenance, repairs, maintenance, upkeep
  - subcontractors, contractors, freelancers, subbies
  - capex, capital expenditure, capital spending, capital spend
  - creditors, payables
  - debtors, receivables
  - donations, gifts
  - students, pupils, learners
  - customers, clients
  - stores, shops, outlets
  - vehicles, trucks, lorries
  - utilization, utilisation
  - enrollment, enrolment
  - interest expense, finance costs, finance charges
  - cost of sales, cost of goods sold, cogs, direct costs

# Each means the same in any name.
abbreviations:
  {gp: gross profit, npat: net profit, npbt: profit before tax, pbit: operating profit, cos: cost of sales,
  mktg: marketing, depn: depreciation, hc: headcount, km: kilometre, kg: kilogram, bbl: barrel, sqm: square metre,
  sqft: square foot, hrs: hours, mgmt: management, svcs: services, qty: quantity, txns: transactions, maint: maintenance,
  admin: administration, prof: professional, subs: subscriptions, equip: equipment, acct: accounting,
  bbq: barbecue, conv: conversion, accom: accommodation, util: utilisation, dev: development,
  appts: appointments, rcpts: receipts, pmts: payments, cust: customers, pax: passengers}

# A question has the verb, and an account's name what was done: `Rooms sold`.
participles:
  {sell: sold, pay: paid, repay: repaid, spend: spent, buy: bought, win: won added, lose: lost churned, build: built, make: made,
  draw: drawn, drive: driven, fly: flown, hold: held, send: sent, lend: lent, write: written, see: seen, teach: taught}

# These say which currency is meant only where the workbook has that one.
currency_names:
  {ZAR: rand, SEK: krona kronor kr crown, NOK: krone kroner kr crown, DKK: krone kroner kr crown, kr: krona kronor krone kroner,
  PLN: zloty, CZK: koruna crown, HUF: forint, AED: dirham, KES: shilling, MXN: peso, BRL: reais, IDR: rupiah, ILS: shekel}

# Wordings of a question, as patterns, each with the wording that the readers know. They apply in order.
wordings:
  # `Uneliminated` is the name that `wholes.py` gives to the plain sum of the parts.
  # `10k` would be taken for a filing.
  '(?<=\d)k\b': ' thousand'
  '\b(?:before|pre|gross of)[- ](?:\w+ )?eliminations?\b': 'for Uneliminated'
  '\b(?:after|post|net of)[- ](?:\w+ )?eliminations?\b': 'for the group'
  '\bmore do we (?:still )?(?:need|have) to \w+ (?:.* )?to (?:hit|reach|meet|make)\b': 'is left of'
  '\b(?:do|will|would) we (?:still )?need(?: in| of)?((?: \w+){0,2}?)(?: (?:over|in|for|during) the (?:remaining|rest|last|final)\b[\w ]*?)? to (?:hit|reach|meet|make)\b(?=.* (?:budget|plan|target))': '\1 is left of'
  '\b(?:attainment|achievement) (?:vs\.?|versus|against|of|to)\b': 'as a percent of'
  '\b(budget|plan|target) (?:attainment|achievement)\b': 'percent of \1 achieved'
  '\b(?:ytd|year[- ]to[- ]date) (.*as an? (?:percent\w*|%|share) of .*\b(?:full[- ]year|annual) (?:\w+ )?(?:budget|plan|target))': '\1 achieved'
  '\b(low|high)(?: point|[- ]water mark)(?: for| of| in)?\b': '\1est'
  '\b(?:start|begin|open) ((?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|q\d)\w*(?: \d{4})?) with\b': 'have at the start of \1'
  '\b(how many (?:of the \w+ )?(?:months|quarters|weeks)\b.*?)(?: an?)? negative ([a-z ]+?)(?= in |\W*$)': '\1 \2 below 0'
  '\b(how many (?:of the \w+ )?(?:months|quarters|weeks)\b.*?)(?: an?)? positive ([a-z ]+?)(?= in |\W*$)': '\1 \2 above 0'
  '\b(?:do|did|will) we (?:ever )?go overdrawn\b': 'is closing cash ever below 0'
  '^do we\b(?=.* (?:than|any|every) )': 'did we'
  '\bhow many of the (?:\d+|\w+teen|six|twelve) (months|weeks)\b': 'how many \1'
  '\b(?:forecast|projected|expected) outturn\b': 'forecast'
  '\b(budget|plan|actuals?|spent|spend) to date\b': '\1 year to date'
  '\b(?:heaviest|busiest|dearest|costliest|priciest|most expensive)\b': 'highest'
  '\b(?:lightest|quietest|tightest|thinnest|cheapest|least expensive)\b': 'lowest'
  '^((?:when|(?:in )?wh(?:ich|at) \w+) (?:do|does|did|will)) (.+?) (?:bottom out|trough|hit (?:its|a) low(?:est)?)\b': '\1 we have the lowest \2'
  '^(in )?what (?!is|was|are|were|has|had|did|do)(?=[a-z]+ (?:has|had|have|is|was|made|makes|sold|sells|brought|brings|earned|grew) .*\b(?:most|least|best|worst|[a-z]+est)\b)': '\1which '
  '^how full (?:was|is|were|are) (?:we\b)?(.*?)(?:,? (?:in|as a) percent\w*)?\W*$': 'what was occupancy for \1?'
  '^how much (?:was|is) (?:there |sitting |held )?in ((?:the |our )?[\w ]+? (?:account|fund))\b': 'what was the closing balance of \1'
  '\b(?:were|was|are|is) (we|\w+) (?:supposed|meant) to\b': 'did \1 budget to'
  '^how much of (.+?) (?:go(?:es)?|went) (?:on|to) (.+?),? (?:as a |in )percent\w*': 'what was \2 as a percent of \1'
  '^(did|does|has|have) (.+?) (reach|hit|exceed|pass|top) ([$€£]?\d[\d,.]*%?(?: thousand| million|m)?) (?:in |of )?((?!any )[a-z]+(?: [a-z]+)?)(?= in any )': '\1 \2 \5 \3 \4'
  '\b(how many (?:months|quarters|years)) (?:are|were) (?:loss[- ]making|unprofitable)\b': '\1 had profit below 0'
  '\b(how many (?:months|quarters|years)) (?:are|were) profitable\b': '\1 had profit above 0'
  '\b(?:was|is) (?:the )?fullest\b': 'had the highest occupancy'
  '(?<!a )\bspike\b': 'peak'
  '\b(?:makes?|made) (more|less|the most|the least) money\b': 'had \1 profit'
  '^((?:what|which)(?: was| is|.s) (?:our|the) )?((?:second|third)[- ](?:best|worst|highest|lowest|biggest)) (month|quarter|week) (?:for|by|on)\b': 'which \3 had the \2'
  '^how much of (.+?) (?:does|did|do) (.+?) (?:contribute|generate|account for|make up|represent),? (?:as a |in )percent\w*': 'what percent of \1 came from \2'
  '\bin (?:dollars|pounds|euros|[$£€]) (?=per )': ''
  '^(?:what|how much) (.+?) (?:did|do|does) (?:we|((?-i:[A-Z])\w+)) (?:get|earn|make|take|have) (per \w+)': 'what was \2 \1 \3'
  '\b(\d+)\+ ?days? (arrears|debtors|receivables)\b': '\2 over \1 days'
  '\bturn(?:ed)? over\b': 'have in turnover'
  '\b(?:practice|group|network|business|organi[sz]ation|chain|estate|trust|school)[- ]wide\b': 'overall'
  '(\bper \w+.*?),? (?:overall|across the (?:whole )?(?:chain|group|company|business))\b': '\1'
  '^how many more (.+?)(?: (?:were|did|was) (?:there|we have|we get))? ((?:in )?w(?:ee)?k \d+) than ((?:in )?w(?:ee)?k \d+)': 'how much higher was \1 \2 than \1 \3'
  '^how many fewer (.+?)(?: (?:were|did|was) (?:there|we have|we get))? ((?:in )?w(?:ee)?k \d+) than ((?:in )?w(?:ee)?k \d+)': 'how much lower was \1 \2 than \1 \3'
  '\bthe firm\b': 'the company'
  '\b(?:make|made)(?= (?:in|from) (?:[a-z&-]+ ){0,3}(?:fees|sales|revenue|income)\b)': 'have'
  '\b(how (?:far|much)) (below|under|behind|short of) ((?:the )?(?:base|upside|downside)(?: case)?) (is|was|are|were) (.+?)(,.*|\W*)$': 'how much lower \4 \5 than \3\6'
  '\b(how (?:far|much)) (above|over|ahead of) ((?:the )?(?:base|upside|downside)(?: case)?) (is|was|are|were) (.+?)(,.*|\W*)$': 'how much higher \4 \5 than \3\6'
  '\bsign(?:ed)? up\b': 'have'
  '\bhave (?-i:us) (?=\w+ing\b)': 'have '
  '^(?:across|over|in) (?:both|all|the two|all the) years,? (?=which (?:month|quarter))': ''
  '^(?:what(?: was| is|.s) (?:our|the) )?(?:single )?(biggest|largest|smallest|highest|lowest) (?:single )?((?:[\w&]+ ){1,3}?)(?:cost |expense )?(?:line(?: item)?|item|category)\b(?! of)': 'which \2line was the \1'
  '^(?:did|have) we (?:pay|paid|receive|received) (?:an?|any) (?!(?:\w+ )?(?:higher|lower|more|less|bigger|smaller)\b)((?:[a-z]+ ){1,2}?)(?=in |during |this |last )(.*?)\W*$': 'was \1\2 above 0?'
  '\b(?:an? )?(better|worse|higher|lower) ([\w -]+?) than (?:we |was |were )?(?:had )?(?:budgeted|planned)\b': '\2 \1 than budget'
  '\b((?:budget|target|plan)\b.* (?:has|have)\b.*?) (?:billed|earned|raised|delivered|booked|hit)\b': '\1 achieved'
  '^for (?:each|every) (?:dollar|pound|euro|[$£€]1) (?:of|in|spent on) ([^,]+), how (?:many \w+|much) (?:went|was spent|did we spend) on (.+?)\W*$': 'what was \2 divided by \1?'
  '\b(?:make|post|have|show) an? (?:(net|operating) )?loss\b(?=.* any (?:month|quarter|year))': 'have \1 profit below 0'
  '^(.*?)\bprofitable(?: at (?:the )?(\w+) level)(?=.* (?:every|each|any) (?:month|quarter|year))': '\1\2 above 0'
  '^(.*?)\bprofitable(?=.* (?:every|each|any) (?:month|quarter|year))': '\1profit above 0'
  '\b(?:loss[- ]making|make a loss|in the red)(?=.* (?:every|each|any) (?:month|quarter|year))': 'profit below 0'
  '^((?:was|were|did|has|have|is|are|does) .*?)((?: (?:below|under|above|over|exceed|reach|hit|less than|more than) ).*?) (?:in|during|for) any (?:one |single )?(?:month|quarter|year)\b(?: of)?(.*?)\W*$': '\1 in \3 ever\2?'
  '^(?:do|does|did|will|would) (.+?) (?:still )?(?:make|turn|post|show) an? ((?:net|gross|operating) )?(?:profit|surplus)\b(?! (?:of|margin|above|below|over|under))(?: for the year)?(?!.*\b(?:than|any|every|each|ever)\b)(.*?)\W*$': 'did \1 have \2profit\3 above 0?'
  '^(?:do|does|did|will|would) (.+?) (?:still )?(?:make|run|post|show) an? ((?:net|gross|operating) )?(?:loss|deficit)\b(?! (?:of|on|above|below|over|under))(?: for the year)?(?!.*\b(?:than|any|every|each|ever)\b)(.*?)\W*$': 'did \1 have \2profit\3 below 0?'
  '^(was|were|did|has|have|is|are|does) (.*\b(?:above|over|exceed|more than|beat|hit|ahead of)\b.*?)(?: in| for)? (?:every|each)(?: single)? (month|quarter)\b(?: of)?': '\1 lowest \3ly \2'
  '^(was|were|did|has|have|is|are|does) (.*\b(?:below|under|less than|miss|within|behind)\b.*?)(?: in| for)? (?:every|each)(?: single)? (month|quarter)\b(?: of)?': '\1 highest \3ly \2'
  '\bthe (?:whole|entire) (?:financial |fiscal )?year\b(?! of)(?=.*\b(?:budget|plan|target))': 'the full year'
  '\b((?:budget|plan|target)\w*\b.*) the (?:whole|entire) (?:financial |fiscal )?year\b(?! of)': '\1 the full year'
  '^(?:what|where)(?: was| is|.s) (?:our|the) (?:biggest|largest|worst) (over|under)-?spend\b(?! (?:on|for|in) (?!Q\d|(?-i:[A-Z])))': 'which cost line was most \1 budget'
  '^(?:(?:what|which)(?: was| is|.s) (?:our|the) )?(best|worst|top)[- ](?:perform|sell)ing (\w+)': 'which \2 had the \1'
  '\b((?:spen[dt]|spending|went|goes|go) on (?:staff|people))\b(?! cost)(?= in | for | this | last |\W*$)': '\1 costs'
  '\bends? (?:up )?with(?= the (?:most|least|highest|lowest))': 'has'
  '\b(?:ma[dk]e|ha(?:d|ve)|earn(?:ed)?) ((?:over|above|under|below|(?:more|less) than) [$€£]?\d[\d,.]*(?: ?(?:thousand|million|m)\b)?) (?:in |of )?(ebitda|ebit|(?:gross |net |operating )?profit|revenue|sales|income)\b': 'have \2 \1'
  '\bhow many (?:dollars|pounds|euros) (?=(?:over|under|above|below|ahead|behind|short)\b)': 'how much '
  '\b(full[- ]year (?:\w+ )?(?:budget|plan|target)\b.* (?:achieved|used|spent)) (?:so far|ytd|(?:year )?to date)\b': '\1'
  '^(?:(?:what|which)(?: was| is|.s) (?:our|the) )?(most|least) profitable (month|quarter|week|year)\b': 'which \2 had the \1 profit'
  '^(?:what(?: was| is|.s) (?:our|the) )?(?:single )?(biggest|largest|smallest|main) (?:single )?(?:source of (income|revenue)|(overhead)\b(?! cost))': 'which \2\3 line was the \1'
  '(?<=line was the )main\b': 'largest'
  '^((?:what|how much) (?:did|has|have) (?:we|(?-i:[A-Z])\w+(?: (?-i:[A-Z])\w+)?)) bill(?:ed)?(?= (?:in|for|during|this|last|so far)\b|\W*$)': '\1 bring in'
  '\bcompared (?:to|with) last (month|quarter)\b': 'change versus the previous \1'
  '\b(than last year) ((?:in|for) \w+(?: \d{4})?)(?=\W*$)': '\2 \1'
  '^((?:are|were|is|was|how many \w+ (?:are|were)|which \w+ (?:are|were|is|was))\b.*\b)(?<! up )(?<! down )on (?:track (?:for|against|with|to (?:hit|meet)) (?:the |our )?)?(budget|target|plan)\b': '\1hit \2'
  '(budget\b.*\b(?:is|has)) (?:gone|been eaten up)\b': '\1 used'
  '\bhow much (?:headroom|room) (?:is there|do we have|is left)(?: left)? (?:in|on)\b': 'how much is left of'
  '\b(?:overshoot|overshot|blow|blew|bust)\b(?=.*\b(?:budget|plan|target))': 'exceed'
  '\bthe remaining (?:\d+|two|three|four|five|six|seven|eight|nine|ten) months(?: of the year)?\b': 'the rest of the year'
  '\b(?:is |are )?still to come(?: this year)?\b': 'is forecast for the rest of the year'
  '^where (?:are|were|did|have) we (over|under)-?spen\w+(?: the)?(?: most)?\b': 'which cost line was most \1 budget'
  '^(?:what|where)(?: was| is|.s) (?:our|the) (?:biggest|largest|worst) (?:adverse|unfavou?rable) variance\b': 'which line had the worst variance'
  '^(?:what|where)(?: was| is|.s) (?:our|the) (?:biggest|largest|best) favou?rable variance\b': 'which line had the best variance'
  '\bshortfall (?:on|in)\b(?!.*\b(?:budget|plan|target|forecast|than|versus|vs|against))': 'variance on'
  '^(?:what (?:is|are|was|were) )?(.* as (?:an? )?(?:%|percent\w*|share) of [\w ]+?) in the (budget|forecast)\b': '\2 \1'
  '\b(?:week[- ](?:on|over)[- ]week|wow)(?: change)?\b|\b(?:versus|vs\.?|against|from|on) the (?:previous week|prior week|week before)\b': 'change'
  ',? at cost\b(?! cent)': ''
  '\bb ?v ?a\b': 'against budget'
  '\b(?:total )?(\w+),? \(?(?:both )?(?:short|current)(?:[- ]term|-)? (?:and|plus) (?:long[- ]term|non-?current)(?: together| combined)?(?:[,)]|(?= at| as| in|\W*$))': 'short-term \1 plus long-term \1'
  '\b((?:more|less) than|over|under|above|below) (\d[\d.]*%) (\w+ed)\b': '\3 \1 \2'
  '\bprofitable ((?:after|before) tax)\b': 'positive in profit \1'
  '\blos[et] to\b': 'have in'
  '\b(?:sell|sold) to\b': 'have revenue from'
  '\b(?:have|has|leaves?) (?-i:us)\b': 'have'
  '(?<=ed) (?-i:us)\b': ''
  '\bof (?:(?:all|our|the|total) )+spend(?:ing)?\b(?! on)': 'of total costs'
  '(?<=largest|biggest) (?:single )?cost\b(?! of| cent)': ' expense'
  '\b(how many\b.*) on (?:the|our) (?:payroll|books)\b': '\1'
  '\bahead of(?= (?:last|the prior|the previous) (?:year|month|quarter))': 'up versus'
  '\bbehind(?= (?:last|the prior|the previous) (?:year|month|quarter))': 'down versus'
  '\b(up|down) on(?= (?:last|the prior|the previous|the same) )': '\1 versus'
  '\bmonth[- ](?:on|over|to)[- ]month\b|\bm/m\b': 'MoM'
  '\b((?:best|worst|strongest|weakest|highest|lowest) (?:month|quarter|week)) ((?:so far|ytd|(?:year )?to date|ever|this year|(?:of|in) (?:the )?\w+)) ((?:for|by|on) .+?)\W*$': '\1 \3 \2?'
  '^(?=(?:best|worst|strongest|weakest|highest|lowest) (?:month|quarter|week) )': 'what was the '
  '\b(?:what|which)(?: was| is| has been|.s) (?:our|the|(\w[\w ]*?)[''’]s?) (highest|lowest|biggest|peak|top|best|worst|strongest|weakest) (month|quarter|week) (?:for|by|on|in terms of)\b': 'which \3 had the \2 \1'
  '\b(?:cumulative|ytd|year[- ]to[- ]date) (.+?) (?:up )?(?:to|through|by|as at|at) the end of(?= (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))': '\1 through'

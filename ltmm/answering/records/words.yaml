# The words of lists of records, and of questions about them. Commas part the entries. Case and endings do not matter.

# What a header says that its column is.
headers:
  # Columns of text.
  identifier: number, no, nr, id, ref, reference, code, sku
  line: line
  # These may follow any header in a question.
  sort: type, kind, name, line, heading
  # These may follow any value.
  classifier: >-
    team, desk, department, division, category, segment, sector, line, range, account, role, job, service, activity, trade,
    project, site, location, branch, office, operation, channel, product, goods, section, customer, client
  party: >-
    customer, client, buyer, tenant, donor, member, subscriber, borrower, debtor, patient, vendor, supplier, payee,
    merchant, creditor, contractor, counterparty, employee, staff, person, name, rep, salesperson, owner, manager,
    agent, consultant, claimant, approver, cardholder, driver, entity, company, subsidiary, contact, party, guest,
    student, shipper, carrier, grower, broker, payer, funder, sponsor, earner, practitioner, clinician, doctor,
    technician, engineer, operator, instructor, tutor, cashier, author, artist, assignee
  first party: customer, client, vendor, supplier, payee, employee, name, tenant, donor, contact, guest, patient
  # May hold customers and suppliers alike.
  any party: contact, contact name, name, party, counterparty, payee, business partner
  trading party: customer, client, supplier, vendor
  staff: >-
    employee, staff, rep, salesperson, owner, manager, agent, consultant, driver, earner, practitioner, clinician,
    doctor, technician, engineer, operator, instructor, tutor, cashier, assignee
  person: employee, emp, staff, worker, person, personnel
  name: name
  thing: product, item, sku, account, acct, gl, store, project, department, center, centre, tax, post, zip
  place: location, site, office, city, country, region, store, branch, warehouse
  account: account, acct, gl, nominal, ledger
  category: account, acct, gl, nominal, category, subcategory, class, item, type, line
  class: class, category, group, direction, section, flow
  type: type, source, kind
  status: status, state, stage
  description: description, memo, narrative, narration, details, note, comment, particulars, text, purpose
  metric: metric, metric name, measure, kpi, indicator, variable
  unit: unit, uom, currency, ccy, curr, cur, scale
  currency: currency, ccy
  # Columns of dates and periods.
  period: period, month, quarter, year, fy, yr, qtr, date
  numbered period: period
  span: day, week, month, quarter, year, period, calendar, fiscal, fiscal year, calendar year, calendar month, end
  fiscal: fiscal, fy, financial
  later date: >-
    due, paid, payment, end, expiry, termination, leave, exit, cancel, churn, disposal, birth, delivery, ship,
    maturity, promised, completed, delivered, resolved, departure, check out
  due: due, promised, required, expected, deadline, eta
  done: delivered, delivery, completed, completion, finished, resolved, closed, received, shipped, returned
  acquired: acquired, acquisition, in service, capitalized
  # Dates from which something holds, and not on which it happened.
  since: last, origination, originated, hire, join, start, birth, signup, sign up
  # Of those, the ones on which no row's amount arose.
  personal: last, birth, hire, join
  # Columns of numbers.
  standing: annual, monthly, yearly, recurring, subscription, per, premium
  trade: sales, revenue, turnover, cogs
  debit: debit, dr
  credit: credit, cr
  limit: limit, note, memo, card
  money in: paid in, money in, deposit, receipt, inflow, cash in, in, received
  money out: paid out, money out, withdrawal, payment, outflow, cash out, out, spent
  tax: tax, vat, gst
  tax out: input tax, input vat, input gst
  tax in: output tax, output vat, output gst
  spending: spend, spent
  deduction: fee, discount, return, refund, rebate, commission, allowance, deduction, chargeback
  ceiling: credit limit
  net: net, subtotal, excluding
  gross: gross, total, including
  converted: base, reporting, home, functional, group, converted, equivalent
  discount: discount
  settled: paid, settled
  paid: paid, received, settled, collected
  owed: balance, outstanding, owed, owing, unpaid, open, due, remaining
  late: overdue, past due, late, arrears
  days: days
  salary: salary, wage, pay, payroll, compensation
  accumulated: depreciation, nbv, book value
  # A question that leaves these out means another column, if there is one.
  qualifier: accumulated, opening, prior, previous, last year
  budget: budget, plan, target, forecast, quota, quote, estimate
  probability: probability, likelihood
  actual: actual
  quantity: quantity, qty, units, items sold, volume, hours, hrs, seats, nights, pieces
  time: hours, hrs
  of time: billable, chargeable
  # Of goods or distance.
  unit of measure: >-
    litres, liters, gallons, tonnes, tons, kg, kilos, lbs, weight, kwh, mwh, km, miles, mileage, distance, metres,
    meters, sqm, sq ft, area, hectares, acres, pallets, cartons, bags, barrels
  # What is sold by the piece.
  things: tickets, cases, boxes, bottles, covers, passengers, admissions, copies, meals, parcels, sessions, lessons
  threshold: reorder, minimum, min, safety, level, par
  # What is only a part of an amount, and what may be a loss.
  part: tax, vat, gst, paye, overtime, bonus, tip, discount, paid, shipping, freight, commission, depreciation, deduction, refund
  signed: profit, income, margin, variance, change, ebitda, result, gain, balance
  # What does not add up from row to row: any number, money, a metric. `extended` does after all.
  rate: >-
    price, rate, unit cost, per, each, average, ratio, margin, percent, days, age, score, nps, life, term, tenure,
    yield, index
  price: price, rate, unit cost, cost per, each
  unit price: price, selling price, unit price, sale price
  each: per, average
  ratio: percent, rate, ratio, margin, average, per, price, score, nps, days, arpu
  extended: total, extended, purchase price, sale price, days worked, days billed, days absent, days off, sick days, leave days
  # What does not add up over time, unless it is a `movement`.
  stock: >-
    balance, ending, closing, opening, beginning, end of, eop, headcount, fte, employees, staff, inventory, on hand,
    mrr, arr, seats, licenses, subscribers, active, backlog, outstanding, customers, users, members, stores, debt, aum,
    arrears, month end, period end, area
  movement: >-
    new, added, lost, churned, change, flow, cost, expense, paid, received, sales, revenue, hires, leavers, expansion,
    contraction, burn, movement, purchases, receipts, payments, repaid, issued
  opening: opening, beginning, starting
  closing: ending, closing, end of period, period end, eop, total
  # A list's title: of what is unpaid, of what is held, of what may not have been paid. Its headers: of what is sold.
  open items: open, outstanding, unpaid, aged, aging, ageing
  position: inventory, stock, balances, debtors, creditors, receivables, payables, holdings
  promised: invoice, bill, order, po
  sold: product, sku, quantity, qty, units, price, order, region, store
  # The column that a question means if it names none, likeliest first.
  main: >-
    actual, amount, revenue, sales, total, gross, value, spend, net, salary, billed, invoiced, income, premium, fare, fee,
    charge, cost, rent, mrr, arr, balance, payable, claimed, incurred
  # These only say which version of an amount it is.
  version: total, net, gross, actual, amount, value
  # What the company charges, in a list that also has what it costs.
  charged: billed, invoiced, fee, fare, charge, premium, price

# Names that only a question uses, since in a report they may be a company's.
currencies:
  £: pound, quid
  $: buck
  ZAR: rand, south african rand
  SEK: swedish krona, swedish kronor, kronor
  NOK: norwegian krone, norwegian kroner
  DKK: danish krone, danish kroner
  PLN: zloty, zł
  MXN: peso, mexican peso
  AED: dirham
  THB: baht, thai baht
  MYR: ringgit, rm
  IDR: rupiah, rp
  NGN: naira
  KES: shilling, kenyan shilling, ksh, kshs
  ILS: shekel
  HUF: forint
  CZK: koruna
  BRL: reais
  ₩: korean won
  NZD: new zealand dollar
  SGD: singapore dollar

# Their stems are those of other words.
unstemmed: times running paye nightly hourly opening marketing accounting accountant

# Headers that mean the same.
synonyms:
  - customer, client, buyer, account name, account
  - vendor, supplier, payee, merchant, provider, contractor
  - supplier, subcontractor, contractor, grower, farmer, producer
  - carrier, haulier, courier, transporter
  - donor, supporter, funder, giver, sponsor
  - grantee, partner, recipient, beneficiary
  - student, pupil, learner
  - practitioner, clinician, doctor, dentist, physician, vet, therapist, provider
  - fee earner, lawyer, solicitor, attorney, timekeeper, consultant, staff member
  - technician, engineer, tech, mechanic, fitter
  - teacher, tutor, instructor, trainer, coach
  - vehicle, truck, lorry, van, car, registration, reg
  - property, building, premises
  - plant, factory, mill, site, facility
  - clinic, practice, surgery, hospital, site, location, branch
  - site, location, depot, campus, venue, hotel, restaurant, yard, facility
  - project, job, contract, engagement, matter
  - campaign, appeal, promotion
  - show, production, event
  - cause, reason, peril
  - country, market, destination
  - route, lane
  - channel, source, platform, marketplace
  - received, arrive
  - delivered, arrive
  - method, payment method, tender, payment type
  - employee, people, person, staff, staff member, worker, headcount, head, emp, claimant, team member
  - rep, sales rep, salesperson, salespeople, seller, account manager, owner, agent
  - department, dept, team, cost center, cost centre, function, division
  - entity, company, subsidiary, business unit, business, division, legal entity
  - location, site, office, branch, store, shop, outlet, city, warehouse
  - region, territory, area, geography, market
  - state, province, region
  - product, item, sku, skus, article, part
  - inventory, stock
  - journal, entry, je, voucher
  - category, class, type, kind, product line, family, group
  - account, acct, nominal, gl account, gl code, expense line
  - role, title, job title, position, job
  - quantity, qty, units, volume, pieces, items
  - hours, hrs, time
  - days taken, lead time, turnaround, turnaround time, cycle time, days to complete, days to deliver, days to resolve
  - minutes, mins, min
  - kg, kilos, kilograms
  - tonnes, tons, tonnage
  - litres, liters, ltr
  - km, kilometres, kilometers
  - miles, mileage
  - output, produced
  - attendance, attendees, admissions, tickets sold
  - shipping, delivery, postage, carriage, freight
  - payout, paid
  - tax, paye, withholding
  - occupancy, occupied
  - tax, vat, gst, sales tax
  - debit, dr
  - credit, cr
  - salary, pay, wage, compensation, payroll, earn, paid, make
  - net pay, take home, take home pay
  - overtime, ot
  - days past due, days overdue, days late, days outstanding, days in arrears, days old, age
  - gift, donation
  - budget, plan, target
  - quote, estimate
  - net book value, nbv, book value, carrying value, carrying amount
  - depreciation, depreciation charge, depreciation expense, charge for year
  - reorder level, reorder point, minimum stock, min stock
  - price, selling price
  - life, useful life
  - cost, original cost, historical cost, purchase cost
  - currency, ccy
  - hire, join, start, joiner
  - start, sign, signup, begin, began
  - acquisition, acquire, purchase, bought, buy, in service, addition
  - termination, leave, left, exit, leaver, quit
  - payment, pay, paid, settled

# A general word, and the headers that it may stand for. Those never stand for one another.
narrower:
  customer, client: shipper, guest, patient, tenant, member, subscriber, student
  duration, length, length of stay: minutes, mins, hours, hrs, nights, days
  weight, weigh: kg, kilos, lbs, tonnes, tons, weight
  volume: litres, liters, gallons, barrels
  distance, length: km, miles, mileage
  consumption, usage: kwh, mwh, litres, liters, gallons

# Under a header of either side, `no` means the other side.
opposites:
  on time, on schedule, within sla, sla met: late, delayed, overdue, breached
  attended, showed up: no show, missed, absent
  recurring, regular, repeat: one off, one time
  passed: failed
  active: inactive
  new: returning, existing

# What the rows of a trade's lists are called, or are of. One of the words in the title, or two in headers, show the trade.
trades:
  - freight, shipment, consignment, load, cargo, delivery, shipping, forwarding, haulage, job, shipper, carrier, parcel
  - trip, journey, ride, run, route, driver, fare
  - appointment, visit, consultation, treatment, session, procedure, patient, clinic, practitioner
  - reservation, booking, stay, room, guest, arrival, hotel
  - work order, job, repair, call out, callout, maintenance, ticket, service call, technician
  - purchase order, po, delivery, promised, delivered
  - fuel, fill, fill up, refuel, litres
  - production, run, batch, manufacturing, scrap, downtime
  - opportunity, opp, deal, pipeline, stage, probability
  - timesheet, time entry, billable, hours
  - donation, gift, giving, contribution, fundraising, donor
  - enrolment, enrollment, registration, course, student, tuition
  - payroll, payslip, pay slip, paycheck, pay run
  - rental, hire, lease, booking
  - loan, lending, borrower, principal
  - placement, candidate, hire, role, job, vacancy, search, people, recruitment
  - harvest, grain, crop, load, delivery, weighbridge
  - box office, performance, screening, show, venue, night

# Values that mean the same.
equivalents:
  - credit note, credit memo, credit, refund, return
  - cancelled, canceled, cancellation, churned
  - rejected, declined, refused, denied, turned down, knocked back
  - overdue, past due, late
  - partially paid, partly paid, part paid, partial
  - slow, slow moving
  - paid, settled, fully paid, paid in full
  - pending, awaiting approval, pending approval, waiting for approval
  - written off, write off, wrote off
  - flight, airfare, air fare, air travel, airline
  - hotel, lodging, accommodation
  - online, web, website, web shop, webshop, ecommerce
  - in store, instore, store, shop, in shop
  - won, closed won, win
  - lost, closed lost, lose
  - budget, plan, target, bud
  - actual, act
  - forecast, fcst
  - f, female, women, woman
  - m, male, men, man
  - corporate, company, business
  - us, american
  - uk, british, britain
  - uae, united arab emirates
  - spain, spanish
  - italy, italian
  - netherlands, dutch
  - sweden, swedish
  - norway, norwegian
  - denmark, danish
  - poland, polish
  - switzerland, swiss
  - ireland, irish
  - brazil, brazilian
  - india, indian
  - australia, australian

# Under these headers, a value may be the code of a place that a question names.
codes:
  country, ctry, nation, market, destination, origin: >-
    AE ARE United Arab Emirates, AR ARG Argentina, AT AUT Austria, AU AUS Australia, BE BEL Belgium,
    BG BGR Bulgaria, BR BRA Brazil, CA CAN Canada, CH CHE Switzerland, CL CHL Chile, CN CHN China, CO COL Colombia,
    CZ CZE Czechia, CZ CZE Czech Republic, DE DEU Germany, DK DNK Denmark, EE EST Estonia, EG EGY Egypt, ES ESP Spain,
    FI FIN Finland, FR FRA France, GB GBR United Kingdom, GB GBR UK Britain, GR GRC Greece, HK HKG Hong Kong, HR HRV Croatia,
    HU HUN Hungary, ID IDN Indonesia, IE IRL Ireland, IL ISR Israel, IN IND India, IS ISL Iceland, IT ITA Italy,
    JP JPN Japan, KE KEN Kenya, KR KOR Korea, KR KOR South Korea, LT LTU Lithuania, LU LUX Luxembourg, LV LVA Latvia,
    MX MEX Mexico, MY MYS Malaysia, NG NGA Nigeria, NL NLD Netherlands, NL NLD Holland, NO NOR Norway,
    NZ NZL New Zealand, PH PHL Philippines, PL POL Poland, PT PRT Portugal, RO ROU Romania, SA SAU Saudi Arabia,
    SE SWE Sweden, SG SGP Singapore, SI SVN Slovenia, SK SVK Slovakia, TH THA Thailand, TR TUR Turkey, TW TWN Taiwan,
    UA UKR Ukraine, VN VNM Vietnam, ZA ZAF South Africa
  state, province: >-
    AL Alabama, AK Alaska, AZ Arizona, AR Arkansas, CA California, CO Colorado, CT Connecticut, DE Delaware, FL Florida,
    GA Georgia, HI Hawaii, ID Idaho, IL Illinois, IN Indiana, IA Iowa, KS Kansas, KY Kentucky, LA Louisiana, ME Maine,
    MD Maryland, MA Massachusetts, MI Michigan, MN Minnesota, MS Mississippi, MO Missouri, MT Montana, NE Nebraska,
    NV Nevada, NH New Hampshire, NJ New Jersey, NM New Mexico, NY New York, NC North Carolina, ND North Dakota, OH Ohio,
    OK Oklahoma, OR Oregon, PA Pennsylvania, RI Rhode Island, SC South Carolina, SD South Dakota, TN Tennessee, TX Texas,
    UT Utah, VT Vermont, VA Virginia, WA Washington, WV West Virginia, WI Wisconsin, WY Wyoming, AB Alberta,
    BC British Columbia, MB Manitoba, NS Nova Scotia, ON Ontario, QC Quebec, SK Saskatchewan, NSW New South Wales,
    QLD Queensland, VIC Victoria, TAS Tasmania, SA South Australia, WA Western Australia

# What a value says of its row.
values:
  void: void, voided, cancelled, canceled, deleted, duplicate, failed, declined, draft
  decided: won, lost, closed won, closed lost
  refused: rejected, denied, refused
  ended: terminated, left, leaver, former, inactive, resigned, churned, disposed, retired, expired, lost, closed lost
  settled: paid, settled, closed, cleared, paid in full, fully paid, written off, reimbursed, applied, refunded, closed won, closed lost, won, lost
  reversal: credit note, credit memo, refund, return, vendor credit, supplier credit, chargeback, reversal
  whole: total, grand total, all, group, consolidated, group total, total company, all entities
  region: >-
    north, south, east, west, northern, southern, eastern, western, central, northeast, northwest, southeast, southwest,
    midwest, midlands, region, coast, america, europe, emea, asia, apac, latam, africa, england, scotland, wales, us
  actual: actual, act
  budget: budget, plan, target, bud
  scenario: budget, plan, target, forecast, bud, fcst, prior year, reforecast
  affirmative: "yes, y, true, x"
  negative: "no, n, false"
  debit: debit, dr, d
  credit: credit, cr, c
  in: income, revenue, sales, other income, receipt, deposit, inflow, money in, in
  out: >-
    expense, expenditure, cost of sales, cost of goods sold, cogs, operating expense, opex, overhead, direct costs, cost,
    other expense, withdrawal, payment, outflow, money out, out
  charge: charge, fee, interest, cost, expense, write off
  balance sheet: >-
    receivable, payable, debtors, creditors, bank, cash, checking, savings, inventory, accrued, accruals, prepaid,
    prepayments, deferred, loan, equity, capital, retained, accumulated, clearing, control, asset, liability

# Words for money that moves. A firm one holds whoever is spoken of; what a customer spends is the company's income.
flows:
  in:
    firm: revenue, sales, sell, sold, turnover, income, takings, inflow, money in, deposit, receipt
    loose: >-
      earn, receive, collect, came in, come in, coming in, bring in, brought in, take in, took in, incoming, raise,
      came into, come into, went into, go into, paid into, pay us, paid us, went in, flowed in, flowed into
  out:
    firm: >-
      expense, expenditure, cost, outflow, money out, paid out, withdrawal, withdraw, withdrew, outgoings, charge us, bill us,
      invoice us
    loose: spend, spent, pay, paid, pay out, purchase, buy, bought, went out, go out, going out, expensive, flowed out, came out of
  net:
    firm: net cash flow, net movement, net flow, net inflow, net outflow, net activity, cash flow, surplus, net cash movement
  owed:
    firm: owe, owed, owing, outstanding, unpaid, uncollected, open, unsettled, left to pay, still to pay, debtor balance, creditor balance, remaining, receivable, payable, accounts receivable, accounts payable
  balance:
    firm: balance, closing balance, ending balance, bank balance, cash balance
    loose: cash
  opening:
    firm: opening balance, starting balance, beginning balance, balance brought forward
  any:
    firm: amount, value, worth, size, money, invoiced, billed, billing, charged, claimed, gave, given, giving, donated, funding

# These ask for money, whatever else is named.
worth: value, worth

# Whoever does these works for the company.
working: hours, work, log, record, sell, sold, handle, close, book, process, drive, drove, treat, complete, win, won, bill

# These mean what was settled, and not all that was billed.
paying: pay, paid, pay out, paid out, collect, receive

# What shows a list to be of the company's income, or of its spending.
sides:
  in: customer, client, sales, revenue, receivable, debtor, tenant, donor, donation, subscription, channel, rep, deal, booking, box office, takings
  out: vendor, supplier, payee, merchant, expense, purchase, payable, creditor, bill, payroll, salary, spend, claim, card, cost center, cost centre

# What a row may be called.
nouns:
  # What a bank statement is of.
  account: account, bank, bank account, current account, checking account
  # Words for money that name one row when they are in the singular.
  one: sale, purchase, deposit, withdrawal, receipt, donation, gift
  row: row, line, line item, posting, record, times
  any: transaction, entry, item, payment, charge, txn
  in: invoice, bill, order, deal, booking
  out: invoice, bill, claim, order

# In a list with only revenue and cost, each of these is the term after it.
stand-ins:
  profit: gross profit
  profitable: gross profit
  margin: gross margin
  profit margin: gross margin

spans:
  day: day, daily
  week: week, weekly
  month: month, monthly
  quarter: quarter, quarterly
  year: year, yearly, annual, annually, fiscal year, calendar year, financial year

# Patterns in a header or a question, and what they are short for.
abbreviations:
  '\b(?:acc|accum|accd|cum)\b\.?(?= ?(?:dep|amort))': accumulated
  '\b(?:depn|depr|deprec|dep[''’]n)\b\.?|(?<=accumulated )dep\b\.?|\bdep\b\.?(?= (?:charge|for|exp))': depreciation
  '\bb/f(?:wd)?\b|(?<!balance )\bbrought forward': opening
  '\bc/f(?:wd)?\b|\bcarried forward': closing
  '\bwdv\b|\bwritten[- ]down value': net book value
  '\ba/r\b|(?-i:\bAR\b)(?= ag| bal| is| was|\?|$)': receivables
  '\ba/p\b|(?-i:\bAP\b)(?= ag| bal| is| was|\?|$)': payables
  '\bo/s\b': outstanding
  '\bcust\b\.?': customer
  '\bdesc\b\.?': description
  '\bdisc\b\.?(?= ?(?:%|amt|amount|$))': discount
  '\b(?:pmt|pymt)\b\.?': payment
  '\b(?:rcvd|recd)\b\.?': received
  '\bchg\b\.?(?= for)|(?<=depreciation )chg\b\.?': charge

# Patterns in a question as it is written, and what they are read as. `<month>` is the name of any.
rewordings:
  '\b(what|who|when|where)[''’]?s\b': '\1 is'
  '^for (?:the|my|our|an?) (?:\S+ ){0,2}(?:pack|deck|meeting|audit|auditors|board|review|close|slides?)[,:]': ''
  '^[^,]{0,40}\b(?:wants?|needs?|would like|asked for|asking for)(?: to know)? (?=the|our|total|what|how)': 'what is '
  '\b(?:over|above|ahead of)(?: or |/)(?:under|below|behind)\b': versus
  '\b(?:beat|exceed(?:ed)?|miss(?:ed)?)(?: or |/)(?:beat|exceed(?:ed)?|miss(?:ed)?)\b': versus
  '\blongest\b(?! overdue| outstanding| to| on average to)': highest length
  '\bshortest\b(?! of)': lowest length
  '\bheaviest\b': highest weight
  '\blightest\b': lowest weight
  '\b(?:last(?:ed|ing)? )?longer than|\blast(?:ed|ing) (?:more than|over)': more than
  '\bheavier than': more than
  '\b(?:shorter|lighter) than': less than
  '\bhow long (is|was)\b(?!.*\b(?:overdue|outstanding))': what \1 the duration of
  '(?<=\s)aov\b|^aov\b': average order value
  '\b(?:needs?|due for|to be) (?:to be )?re-?order(?:ing|ed)?': at or below reorder level
  '\b(?:lost money|made a loss|ran at a loss|were (?:loss[- ]making|unprofitable))': had negative profit
  '\bthe (?:whole|entire) year\b(?! \d)': the year
  '\b(between|from) (\d\d?)(?:st|nd|rd|th)? (and|to) (\d\d?(?:st|nd|rd|th)?) (<month>)': '\1 \2 \5 \3 \4 \5'
  '\b(?:counting|including) (?=only |[^,]* only\W*$)': 'for '
  '\b(20\d\d[/-]\d\d) (?:financial|fiscal) year': 'FY\1'
  '^(?:out )?of (?:all )?(?:the |our )?([^,]+), how many (?=(?:were|are|have|had|did)\b)': 'how many \1 '
  '\bby how many did\b': by how much did the number of
  '\bused (more|less)\b(?! than)': '\1 by count'
  '\bmost generous': biggest
  '\b(?:rise or fall|fall or rise|(?:go )?up or down|increase or decrease)\b': change
  '\b(?:falls?|fell|falling) due': due
  '\bthe half\b(?![- ]year| of)': the half-year
  '(\b(?:takes?|time|days|slowest|fastest|quickest)\b.*)\bto (?:get paid|collect)\b': '\1to pay'
  '\bhow (?:many days|long)\b(.*?) (?:it )?takes?\b(.*?) to (\w+)': 'what \1 \2 time to \3'
  '\b(?:slowest|(?:takes?|took) (?:the )?longest)(?: on average)? to\b': highest average time to
  '\b(?:fastest|quickest)(?: on average)? to\b': lowest average time to
  '\bhow heavy (is|was)\b': what \1 the weight of
  '\b(were|was|are) paid (?:with|by|via|using)\b': \1 by
  '\bwhat(?: is| was|[''’]s) (?:our|the) (best|top|worst)[- ]seller\b': what is the \1 product
  '\beffective (?:hourly rate|rate per hour)': amount per hour
  '\binc\b\.?(?= (?:vat|gst|tax))': including
  '\bin (\w+) terms\b': 'in \1'
  '^(by \w+), (.*?)\W*$': '\2 \1?'
  '\b(?:(?:waiting|yet) to be paid|awaiting payment)': unpaid
  '\b(?:at )?what rate (?=did we (?:charge|pay|bill))': 'what is the rate '
  '\bout-?s(?:ell|old)': sales exceed
  '\bout-?(?:number|strip|weigh)\w*': exceed
  '\bslowest(?= (?:day|week|month|quarter|year)\b)': lowest
  '\b((?:bill|invoic|charg|pay|paid)\w*) (?-i:US)\b': '\1 to US'
  '\bout-?spen[dt]': spend exceed
  '\bout-?earn(?:ed)?': earn exceed
  '\b(?:highest|best)[- ]paid': highest pay
  '\b(?:lowest|worst)[- ]paid': lowest pay
  '\b(?:best|top)[- ]sell(?:ing|er)': highest sales
  '\b(?:lowest|worst)[- ]sell(?:ing|er)': lowest sales
  '\b((?:all[- ]time|cumulative(?:ly)?|(?:since|from) the (?:start|beginning)(?! of))\b(?:(?! from | between ).)*?)(?<! up)(?<! compared) to (?=(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:\b|uary|ruary|ch|il|e|y|ust|t|ober|ember)|[qh]\d|fy|\d)': '\1 up to '
  '\bnot (?:yet )?due\b': not overdue
  '^(.+), how many\W*$': 'how many \1?'
  '\bhow far(?: off| away)?\b(.*?) (?:away )?(?:from|off) (?=(?:the |its |our )?(?:budget|plan|forecast|target))': 'how much\1 versus '
  '\b(?:drop(?:ped)?|f[ae]ll(?:en)?|dip(?:ped)?|s[aiu]nk|r[io]sen?|climb(?:ed)?) (?=(?:below|under|above) (?:zero|[$€£]|\d[\d,.]*+(?! ?%| percent)))': ''
  '\b(?:ever )?(?:go |went |been )?overdrawn\b': ever balance below 0
  '\bon (?=order (?:no\.? |number )?\S*\d)': 'for '
  '\bR ?(?=\d+(?:[,.]\d|[km]\b| million))|(?:(?<=than )|(?<=over )|(?<=above )|(?<=under )|(?<=below ))R(?=\d)': 'ZAR '
  '\bfully (?:depreciated|written down) (\w+s)\b': '\1 with no net book value'
  '\bfully (?:depreciated|written down)': with no net book value
  '\bdepreciated(?: to date| so far)?|\bdepreciation (?:to date|so far)': accumulated depreciation
  '\b(<month>(?: 20\d\d)?)(?:[''’]s)? month[- ]end\b': the end of \1
  '\b(?:left|leave) (?=(?:the|our|my) (?:\w+ )?(?:account|bank)\b)': 'went out '
  '\bhow much (?:money |cash )?(?:is|was|d(?:o|id) (?:we|i) have) (?:there |left )?in (?:the|our|my) (?:bank account|account)\b(?! \d)': what was the balance
  '\bhow much (?:money |cash )?(?:is|was|d(?:o|id) (?:we|i) have) (?:there |left )?in the bank\b': what was the bank balance
  '\bhow much (?:of (?:the|its|our) )?budget (?:is|was) (?:left|remaining|unspent)\b': how much under budget
  '\b(?:a|one) (thousand|million)\b': 1 \1
  '\bi\.?e\b\.?,?': namely
  '\bturn(?:ed)? over\b': sell
  '\bhow many times (?:bigger|larger|higher|greater|more)\b(.*) than\b': what \1 divided by
  '\b(?:the )?first week of (<month>)': 1 \1 to 7 \1
  '\b(?:the )?first (?:two weeks|fortnight) of (<month>)': 1 \1 to 14 \1
  '\b(?:the )?first half of (<month>)': 1 \1 to 15 \1
  '\b(?:the )?(?:second|last) half of (<month>(?: 20\d\d)?)': \1 after 15 \1
  '\bsign(?:ed)? up (?=in|during|since|before|after|between)': 'signed '
  '\bwithin (?=\d+ (?:days|hours|minutes))': 'at most '
  '(?<!last )\bweek of (?=(?:the )?\d\d?(?:st|nd|rd|th)? |<month> \d\d?\b)': 'week commencing '
  '^((?:did|does) any \w+) (?:bill|invoice)\b': \1 billed
  '\bonce\b': 1 times
  '\btwice\b': 2 times
  ' ?>= ?': ' at least '
  ' ?<= ?': ' at most '
  ' ?> ?(?=[$€£\d])': ' above '
  ' ?< ?(?=[$€£\d])': ' below '

# Where a list can make nothing of a question, a pattern is read as each of these in turn.
paraphrases:
  '\butili[sz]ation(?: rate)?(?: ?[,(] ?billable [^,)?]*[,)]?)?': billable rate
  '\badr\b|\baverage (?:daily|nightly|room) rate': revenue per night
  '\bmark-?up\b': profit divided by cost in percent
  '\bmargin ?(?:%|percent\w*)': margin divided by sales in percent
  '\boccupancy(?: rate)?|\bload factor': tickets as a percent of capacity, passengers as a percent of capacity
  '\broas\b|\breturn on ad(?:vertising)? spend': revenue divided by spend
  '\bctr\b': clicks as a percent of impressions
  '\bcpc\b': spend per click
  '\b(?:cpa|cost per acquisition)\b': spend per conversion
  '\bfee (?:income|revenue)': revenue
  '\b(?:unbilled )?(?:wip|work in progress)\b': unbilled
  '\b(?:charge[- ]out|billing) rate': rate
  '\b(vat|gst|tax) (?:is )?(?:due|payable)': \1
  '\bnational insurance': NI, NIC
  '\bfood (?:and|&) (?:beverage|drink)s?': F&B
  '\b(pension|ni|super) contributions?': \1
  '\bearner\b': pay
  '\bspender\b': spend
  '\bfree (shipping|delivery)': no \1
  '\bnight of the week': day of the week
  '^how (?:far|much) (ahead of|behind|above|below) (.+?) (is|was|are|were) (.+?)\W*$': how much \3 \4 \1 \2?
  '\b(invoices|bills|orders) (?:went|go) out': \1 were issued
  '\b(?:the )?(?:fastest|quickest)\W*$': lowest average duration
  '\b(?:the )?slowest\W*$': highest average duration
  '\bhow far\b': what distance
  '\b(?:lost money|made a loss)': had a profit below 0
  '\b(?:loss[- ]making|unprofitable) (\w+s)\b': \1 with negative profit
  '\b(?:not|\w+n[''’]t) (?:yet |been )*(?:shipped|dispatched|sent out)': unfulfilled, unshipped
  '^which \w+(?=.*, .* or )': which
# So are these, for an unsure answer.
guesses:
  '(?<!average )\b(?:daily|weekly|monthly)\b': average \g<0>
  '\b(?:each|every) (day|week|month)\b': per \1
  '\border ?book\b': open orders value
# A unit, the one that a list may have for it, and how many of that make one.
conversions:
  tonnes, metric tons: ["kg, kilos, kilograms", 1000]
  hours, hrs: ["minutes, mins", 60]
# Each is read as the words before the colon.
phrases:
  excluding: >-
    exclude, except, except for, other than, apart from, aside from, besides, not counting, not including, ignoring, ignore,
    leaving out, leave out, without, outside, outside of, but not, gross of, stripping out, strip out, taking out, take out
  or: nor
  not: neither, non, isn t, aren t, wasn t, weren t, haven t, hasn t, didn t, don t, not yet, yet to be
  including: include, counting
  netting: net of, after deducting, after netting, netting off, net off, after subtracting
  distinct: different, unique, separate
  single: individual, one off
  average: typical, on average
  latest: most recent, newest, most recently
  earliest: oldest
  lowest: cheapest
  highest: priciest, dearest, furthest, farthest
  most count: busiest, most often, most frequent, most frequently, most common, most popular, most used
  fewest count: quietest, least often
  week_to: week ending, week ended, week to, w/e
  week_from: week commencing, week starting, week beginning, w/c
  mom: month over month, month on month
  prior month: previous month, preceding month, month before, month earlier
  together: in total, in all, all told, put together, between them, add up to, adds up to, added up to, all in
  of: out of
  "0": zero, nil
  lacking: no, missing, blank, empty, without a, without an, without any
  whatever: regardless of, irrespective of, no matter
  none_held: out of stock, zero stock, no stock, sold out, nil stock
  some_held: in stock
  by_count: by count, by number, by volume of transactions
  so_far: so far, to date, thus far
  until: up to and including, up to, up until, till, up through
  before: prior to, earlier than
  at_least: at least, no less than, at or above, at or over
  at_most: at most, no more than, at or below, at or under
  or_more: or more, or above, or higher, or over, and above, and over, or greater, and up
  or_less: or less, or below, or lower, or under, and under, or fewer
  above: in excess of, north of
  count: count of, number of, no of
  "": >-
    give away, gave away, given away, give back, gave back, given back, tied up, ties up, sent out, send out, turn out, turned out, came out, come out, comes out, works out, worked out, find out,
    figure out, break out, get back, so much, off the top, on record, at all, at present, as things stand, as it stands,
    ran up, run up, racked up, rack up, made up, make up, makes up, signed up, right now, at the moment, as a whole, all time,
    over time, time period, time frame, at any time, at this time, at the time, point in time, whole time, entire time,
    write up, wrote up, written up, fill up, filled up, pick up, picked up, on file, on the books, account for, accounts for, accounted for, take up, took up, fell in, fall in the,
    falls in, fall into, shell out, shelled out, lay out, work out, set up, pull up, look up, end up, ended up, in terms of

# Words of operations, besides those that the reader of questions has.
operating: >-
  ratio multiple plus minus divided gap spread between median weighted excluding not never netting before after since until
  thru last past latest earliest first second third 2nd 3rd recent prior previous preceding earlier ago start beginning same
  positive negative count miss missed bottom shortfall overspend overspent underspend underspent onward onwards absolute terms often
  both relative whatever fast quickly rapidly pace far equal equals match matches agree

# Each says something of a row, though its words alone do not.
telling: >-
  on hold, in progress, in process, on time, on order, in use, held back, run rate, in full, all day, time to, book value,
  net book value, carrying value, carrying amount, net worth, order book

# Words that choose no rows and ask for no operation.
idle: >-
  total totals totaled totalled totaling sum net overall all every everything altogether together combined whole
  entire entirely across company companywide worldwide group consolidated portfolio business firm us much big large many number
  figure figures file export list ledger register sheet spreadsheet report data dataset table log book books extract
  workbook statement period times ever now currently current today still already yet only also again actually exactly
  roughly about approximately around calendar fiscal full dated during throughout within through over per up there
  here tell give show find get got getting gets know need want like calculate compute check look see let say make made
  making makes take took taken go goes went gone going come came comes coming bring brought put run ran running done
  do issue issued post posted record recorded booked logged enter entered process processed place placed generate
  generated incur incurred hit land landed achieve achieved deliver delivered produce produced reported listed shown
  appear appears stand stood sit sits sitting hold held holding everyone everybody anyone shipped dispatched hourly
  simple effective plain straight arithmetic unweighted grand rough approx ballpark exact precisely presently nowadays amounted
  attributed associated linked tied captured included contained contain appearing showing standing representing
  totalling lying confirm remind help wonder wondering curious determine provide state pull grab able manage managed
  result resulted occur occurred happen happened arise arose saw seen keep kept stored stocked drew draw drive drove
  driven own alone itself specifically particular lot pretty sure please pls carry carried contribute contributed
  represent represents represented accounted belong belongs relate related coded allocated assigned attributable
  tagged marked classified categorized flagged labelled labeled submitted submit filed raised sent send handle handled
  use used using work works worked working based located employ employed perform performed performing receive received
  ordered summed reach reached one ones single either each any anything some inc ltd llc corp co plc gmbh limited
  thanks thank hi hey ok okay quick quickly question end level side wise so_far including distinct respectively really
  just kindly mean inclusive namely numbered called named someone somebody

# Verbs and fillers that are passed over where nothing in the list explains them. They make an answer less sure.
harmless: >-
  accrue accrued accumulate allocate amass amassed attract attracted award awarded bag bagged bank banked blow blew
  blown build built capture chalk chalked clock clocked commit committed complete completed consume consumed cough
  coughed create created dedicate dedicated devote devoted disburse disbursed dish dished distribute distributed eat ate
  eaten experience experienced fetch fetched finish finished flow flowed fork forked funnel funneled garner garnered
  gather gathered grant granted hand handed hang hanging lay laid log move moved notch notched obtain obtained offer
  offered pile piled pocket pocketed pour poured provided pulled push pushed rake raked reap reaped realize realized
  recognize recognized register registered remit remitted ring rang rung score scored secure secured serve served shift
  shifted ship splash splashed splurge splurged stay stayed supply supplied tot totted trade traded turn turned
  treat treated deduct deducted withhold withheld arrive arrived haul hauled travelled traveled transport transported
  undertake undertook conduct conducted teach taught wrote written
  yield yielded utilize utilized says said saying seem seems looks looking think reckon guess remember recall believe
  suppose trying try tried wanted needed needs wants asked asking checking summarize expressed
  something somewhere anyway basically essentially effectively eventually finally generally honestly ideally literally
  maybe perhaps possibly probably quite rather somehow ultimately collectively jointly directly physically officially
  successfully truly well yeah yes sorry hello cheers btw fyi asap urgently away back off out gross round sort
  headline ourselves themselves stuff thing things bit idea folks guys lately

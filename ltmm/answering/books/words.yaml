# What the words of an account's name say about it.

# It is a level, which a longer period closes with and does not add up.
levels: >-
  balance closing ending end outstanding headcount heads fte employees mrr arr backlog pipeline cash bank debt loan
  borrowings overdraft inventory stock receivables debtors payables creditors assets liabilities equity reserves
  customers members subscribers users accounts clients stores seats runway active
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
  sold takings
# So do these, at the end of a name: `Store visits`, but not `Order backlog`.
events: visits orders transactions calls tickets sessions admissions hours nights
# It neither adds up nor closes.
rates: average per rate ratio margin price yield score nps index cac ltv arpu arpa acv aov dso dpo dio days multiple
costs: cost costs expense expenses expenditure spend spending spent overheads opex cogs outgoings bill disbursements outflows payments
# These are only some of the costs, where a workbook has a section of that name.
sections_of_costs: overheads opex cogs
income: revenue sales turnover income takings receipts
profits: profit margin contribution ebitda ebit surplus result earnings
# They leave a name as it is: `Closing cash`, `Members at month end`.
idle: closing ending end month period balance outstanding o bank hand memo happens
# A part with such a name is the whole.
wholes: total group consolidated company combined overall all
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
  new previous prior current latest copy option alt alternative a b c outturn approved proposed
# What stands under such a heading is a movement, whatever it is called.
movements: receipts payments inflows outflows disbursements collections
# With these, `debtors` and `creditors` are what came from them or went to them.
paying: pay paid come came collect receive
# What a question may call the parts, and what the accounts.
sorts_of_parts: >-
  entity entities country countries region site location branch store shop office department team division unit
  business area segment subsidiary company plant centre center class fund project scenario case sheet tab
# Only a `which` calls them so, as `marketing` has the same stem.
rare_sorts_of_parts: market
sorts_of_accounts: line item account category type stream source row single individual

# Each line has ways to say one thing. One that a workbook lacks is read as the one that it has.
synonyms:
  - intercompany, internal, intra-group, intragroup, other group companies, within the group
  - external customers, external, third party, third parties, outside customers
  - payroll, staff costs, personnel costs, personnel expenses, people costs, employee costs, staffing, wages, salaries
  - receipts, inflows, take in
  - disbursements, outflows, payments, outgoings
  - joiners, people joined, members joined, new members
  - leavers, people left, members left
  - overheads, opex, operating expenses
  - labor, labour
  - freight, shipping, carriage
  - marketing, advertising

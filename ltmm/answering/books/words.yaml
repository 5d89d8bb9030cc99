# What the words of an account's name say about it.

# It is a level, which a longer period closes with and does not add up.
levels: >-
  balance closing ending end outstanding headcount heads fte employees mrr arr backlog pipeline cash bank debt loan
  borrowings overdraft inventory stock receivables debtors payables creditors assets liabilities equity reserves
  customers members subscribers users accounts clients stores seats runway active
# These make a level of revenue.
recurring: recurring
# A longer period starts with it.
openings: opening beginning start brought
# These make a flow of a level: `New customers`, `Cash receipts`.
flows: >-
  new churned lost added additions hires leavers joiners won cancelled flow flows inflow outflow burn receipts payments
  paid received repaid repayment drawn drawdown interest fees charges cost costs expense spend purchases change movement
  increase decrease sales revenue income bad compensation acquisition collected collections disbursements
# It neither adds up nor closes.
rates: average per rate ratio margin price yield score nps index cac ltv arpu arpa acv aov dso dpo dio days multiple
costs: cost costs expense expenses expenditure spend spending spent overheads opex cogs outgoings bill
income: revenue sales turnover income takings receipts
profits: profit margin contribution ebitda ebit surplus result earnings
# They leave a name as it is: `Closing cash`, `Members at month end`.
idle: closing ending end month period balance outstanding o bank hand memo
# A part with such a name is the whole.
wholes: total group consolidated company combined overall all
# Parts with such names are alternatives, and are never added.
cases: case scenario base upside downside bull bear optimistic pessimistic stress
# What a question may call the parts, and what the accounts.
sorts_of_parts: >-
  entity entities country countries region site location branch store shop office department team division unit
  business area segment subsidiary company market plant centre center scenario case sheet tab
sorts_of_accounts: line item account category type stream source row single individual

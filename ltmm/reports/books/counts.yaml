# The words that tell a sheet's counts from its money. Each is a regular expression for one word.

# A name that ends in one of these, or has it in brackets, is a count whatever else it says.
measures: >-
  tonnes tons mt kg kilos litres liters gallons barrels hectolitres hl [kmg]wh hours hrs km miles sqm sqft m2 m3
  pcs units qty quantity count ftes? wtes? nights pax footage kw mw kilomet(?:re|er)s hectares acres bbls? teus?
# A name that ends in one of these is a count, unless it has a word of money.
things: >-
  staff employees people workers volunteers joiners leavers hires starters students pupils patients guests visitors
  visits admissions attendance attendees footfall passengers covers meals customers clients members subscribers
  users logos leads signups sign-ups downloads installs sessions transactions appointments pallets parcels cases
  manpower beneficiaries participants enrol+ments connections boardings txns complaints vacancies accidents incidents
  residents children impressions clicks views trials demos enquiries inquiries applications [dmw]aus? ridership
  patronage
# Alone, each of these may be the money that they brought in.
things_or_money: >-
  tickets orders bookings subscriptions memberships licen[cs]es seats rooms beds deliveries shipments volumes? deals
  vehicles cars homes items bottles boxes copies calls jobs
# These settle it.
done_to_things: >-
  sold shipped d[ei]spatched produced delivered served handled processed placed issued available occupied completed
  attended opened signed resolved answered performed serviced played brewed treated
# Among statistics a plural is a count, unless it is one of these or has a word of money.
accounts: >-
  debtors creditors payables borrowings loans? debts? drawings dividends distributions reserves assets liabilities
  deposits purchases bookings billings orders collections taxes arrears earnings funds savings investments accruals
  prepayments grants donations refunds returns discounts commissions? charges proceeds provisions adjustments items
  exceptionals additions disposals repayments inventories stocks overdrafts losses gains claims premiums rents
  rates royalties subscriptions services products materials goods supplies utilities balances? \w*flows cogs
  bonuses leases advances contributions commitments write-offs outstandings renewals cash capex ebitda?
# A heading or a title with one of these stands over things that are counted.
statistics: >-
  statistics stats kpis? metrics indicators non-financial volumes
after_the_noun: >-
  worked billed won lost added enrolled treated installed started booked reported held run in on roll force fleet at of the period month quarter year end closing opening average total
money: >-
  revenues? sales turnover income takings receipts receivables? due owed from to costs? expenses? expenditure spend
  opex overheads? payments? fees? wages salar\w+ pay payroll pensions? benefits value price per profit margin
  contribution agency temporary salaried travel entertainment mrr arr
# After `except`, these name no row.
no_exception: per share and for data amounts where when otherwise stated noted

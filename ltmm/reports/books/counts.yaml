# The words that tell a sheet's counts from its money. Each is a regular expression for one word.

# A name that ends in one of these, or has it in brackets, is a count whatever else it says.
measures: >-
  tonnes tons mt kg kilos litres liters gallons barrels hectolitres hl [kmg]wh hours hrs km miles sqm sqft m2 m3
  pcs units qty quantity count ftes? wtes? nights pax footage
# A name that ends in one of these is a count, unless it has a word of money.
things: >-
  staff employees people workers volunteers joiners leavers hires starters students pupils patients guests visitors
  visits admissions attendance attendees footfall passengers covers meals customers clients members subscribers
  users logos leads signups sign-ups downloads installs sessions transactions appointments pallets parcels cases
  manpower beneficiaries participants enrol+ments connections
# Alone, each of these may be the money that they brought in.
things_or_money: >-
  tickets orders bookings subscriptions memberships licen[cs]es seats rooms beds deliveries shipments volumes? deals
  vehicles cars homes items bottles boxes copies calls jobs
# These settle it.
done_to_things: >-
  sold shipped d[ei]spatched produced delivered served handled processed placed issued available occupied completed
after_the_noun: >-
  worked billed won lost added enrolled treated at of the period month quarter year end closing opening average total
money: >-
  revenues? sales turnover income takings receipts receivables? due owed from to costs? expenses? expenditure spend
  opex overheads? payments? fees? wages salar\w+ pay payroll pensions? benefits value price per profit margin
  contribution agency temporary salaried travel entertainment mrr arr
# After `except`, these name no row.
no_exception: per share and for data amounts where when otherwise stated noted

# Line items and metrics. A file for `--glossary` has the same form, and its entries win.
#
#   names      Other names, with commas between them. Case, plurals and words such as `of` do not matter.
#   verbs      Words that mean it only if a question names nothing else.
#   formulas   The first whose figures are all found is used. They have + - * /, brackets, numbers and names, and:
#                average X   of its opening and closing value      prior X   its opening value, or last year's
#                change X    closing less opening                  + [X]     left out if the report lacks it
#                days        the days of the period
#   unit       money (the default for items), per share, count, percent, ratio or days.
#   statement  income, balance or cash: where it is expected.
#   sign       `cost` counts by its size, however it is printed. `profit` is negative in a row named as a loss.
#   concepts   Its XBRL concepts, best first. The finder learns from them, and needs none to answer.
#
# An item is looked up, and computed only if the report does not print it. A metric is computed first.

items:
  # The income statement
  revenue:
    names: >-
      sales, net sales, net revenue, total revenue, total sales, turnover, top line, topline, operating revenue,
      sales to customers, sales and other operating revenue, revenue from operations, revenue from contracts with customers,
      total income, sales and revenues, takings,
      revenues net of interest expense
    verbs: bring in, brought in, sell, sold, take in, took in, pull in, pulled in
    statement: income
    concepts: >-
      Revenues RevenuesNetOfInterestExpense RevenueFromContractWithCustomerExcludingAssessedTax
      RevenueFromContractWithCustomerIncludingAssessedTax
  cost of sales:
    names: >-
      cost of revenue, cost of goods sold, cogs, cost of products sold, cost of goods, cost of net revenue,
      cost of products and services, cost of goods and services, cost of merchandise sold, direct costs
    statement: income
    sign: cost
    formulas: [cost of products + cost of services, revenue - gross profit]
    concepts: CostOfRevenue CostOfGoodsAndServicesSold CostOfGoodsAndServiceExcludingDepreciationDepletionAndAmortization
  gross profit:
    names: gross income, gross loss, gross margin dollars, gross profit dollars
    statement: income
    sign: profit
    formulas: [revenue - cost of sales]
    concepts: GrossProfit
  research and development:
    names: research and development expense, research and development costs, research development and engineering, product development
    statement: income
    sign: cost
    concepts: ResearchAndDevelopmentExpense ResearchAndDevelopmentExpenseExcludingAcquiredInProcessCost
  selling general and administrative:
    names: >-
      selling general and administrative expense, selling marketing and administrative, marketing selling and administrative,
      selling and administrative, selling administrative and other, overheads
    statement: income
    sign: cost
    formulas: [sales and marketing + general and administrative]
    concepts: SellingGeneralAndAdministrativeExpense
  sales and marketing:
    names: marketing and sales, selling and marketing, sales and marketing expense, selling expense, distribution costs, marketing expense
    statement: income
    sign: cost
    concepts: SellingAndMarketingExpense MarketingExpense
  general and administrative:
    names: general and administrative expense, administrative expenses, admin expenses
    statement: income
    sign: cost
    concepts: GeneralAndAdministrativeExpense
  advertising expense:
    names: advertising costs, advertising and promotion, advertising and marketing, advertising spend, advertising investment, spend on advertising, spent on advertising
    sign: cost
    concepts: AdvertisingExpense MarketingAndAdvertisingExpense
  staff costs:
    names: personnel expense, personnel costs, employee benefits expense, payroll, wages and salaries, compensation and benefits, labor costs
    statement: income
    sign: cost
    concepts: LaborAndRelatedExpense
  restructuring:
    names: restructuring charges, restructuring costs, restructuring expense
    statement: income
    sign: cost
    concepts: RestructuringCharges RestructuringCosts RestructuringSettlementAndImpairmentProvisions
  goodwill impairment:
    names: impairment of goodwill, goodwill impairment charge, goodwill write off, goodwill written off
    sign: cost
    concepts: GoodwillImpairmentLoss
  operating expenses:
    names: opex, total operating expenses, operating costs and expenses, operating costs
    statement: income
    sign: cost
    formulas: [gross profit - operating income]
    concepts: OperatingExpenses
  total costs and expenses:
    names: costs and expenses, total expenses, total costs, total operating costs and expenses
    statement: income
    sign: cost
    concepts: CostsAndExpenses
  operating income:
    names: >-
      operating profit, operating earnings, income from operations, earnings from operations, profit from operations,
      operating loss, loss from operations, ebit, earnings before interest and taxes, operating result, trading profit,
      segment profit, segment income, segment operating income, segment operating profit
    statement: income
    sign: profit
    formulas: [pretax income + interest expense]
    concepts: OperatingIncomeLoss
  interest expense:
    names: finance costs, interest cost, interest payable and similar charges, interest payable and similar expenses, interest payable, interest and debt expense, interest charges, interest bill, gross interest expense
    verbs: interest
    statement: income
    sign: cost
    concepts: InterestExpense InterestExpenseNonoperating InterestExpenseDebt InterestAndDebtExpense
  interest income:
    names: finance income, interest receivable, interest receivable and similar income, interest and dividend income
    statement: income
    concepts: InvestmentIncomeInterest InvestmentIncomeInterestAndDividend
  net interest income:
    names: nii, net finance income, net financial income
    statement: income
    concepts: InterestIncomeExpenseNet
  net interest expense:
    names: net finance costs, net finance expense, net financial expense, net financing costs, net interest cost, net interest payable
    statement: income
    sign: cost
    formulas: [interest expense - interest income, 0 - net interest income, interest expense]
  provision for credit losses:
    names: loan loss provision, provision for loan losses, credit loss expense, bad debt expense
    statement: income
    sign: cost
    concepts: ProvisionForLoanLeaseAndOtherLosses ProvisionForDoubtfulAccounts
  other income:
    names: other income expense, nonoperating income, other nonoperating income, other income and expense
    statement: income
    concepts: NonoperatingIncomeExpense OtherNonoperatingIncomeExpense
  pretax income:
    names: >-
      income before income taxes, income before taxes, earnings before income taxes, earnings before taxes,
      profit before tax, profit before taxation, pretax profit, pretax earnings, pretax loss, loss before income taxes,
      loss before tax, income before provision for income taxes, earnings before provision for taxes on income, ebt, pbt,
      income from continuing operations before income taxes
    statement: income
    sign: profit
    verbs: pretax
    formulas: [net income + income tax]
    concepts: >-
      IncomeLossFromContinuingOperationsBeforeIncomeTaxesExtraordinaryItemsNoncontrollingInterest
      IncomeLossFromContinuingOperationsBeforeIncomeTaxesMinorityInterestAndIncomeLossFromEquityMethodInvestments
  income tax:
    names: >-
      income tax expense, provision for income taxes, income tax provision, tax expense, tax provision, tax charge,
      taxation, provision for taxes on income, tax on profit, taxes on earnings, tax bill
    verbs: tax
    statement: income
    sign: cost
    concepts: IncomeTaxExpenseBenefit
  income from continuing operations:
    names: earnings from continuing operations, net earnings from continuing operations, net income from continuing operations, loss from continuing operations
    statement: income
    sign: profit
    concepts: IncomeLossFromContinuingOperations IncomeLossFromContinuingOperationsIncludingPortionAttributableToNoncontrollingInterest
  net income:
    names: >-
      net earnings, net profit, net loss, net result, surplus for the year, net surplus, profit for the year, profit for the period, profit for the financial year,
      loss for the year, profit after tax, pat, bottom line, net income attributable, net earnings attributable,
      net loss attributable, net income attributable to shareholders, net earnings attributable to shareholders
    verbs: earn, surplus, profit, income, lose, lost, loss, profitable, make, made
    statement: income
    sign: profit
    concepts: NetIncomeLoss ProfitLoss NetIncomeLossAvailableToCommonStockholdersBasic
  net income attributable to noncontrolling interests:
    names: net earnings attributable to noncontrolling interests, minority share of profit, income attributable to noncontrolling interests
    statement: income
    concepts: NetIncomeLossAttributableToNoncontrollingInterest
  net income including noncontrolling interests:
    names: >-
      net earnings including noncontrolling interests, net loss including noncontrolling interests,
      net income before noncontrolling interests, net earnings before noncontrolling interests, net loss before noncontrolling interests,
      net income before minority interests
    statement: income
    sign: profit
    formulas: [net income + net income attributable to noncontrolling interests]
    concepts: ProfitLoss
  comprehensive income:
    names: total comprehensive income, comprehensive loss, comprehensive earnings
    sign: profit
    concepts: ComprehensiveIncomeNetOfTax
  diluted earnings per share:
    names: >-
      earnings per share, earnings per share diluted, earnings per diluted share, diluted net income per share,
      net income per share, net income per diluted share, diluted net earnings per share, net earnings per share,
      loss per share, net loss per share, diluted loss per share, diluted net loss per share, earnings per share assuming dilution
    statement: income
    unit: per share
    sign: profit
    formulas: [net income / diluted shares]
    concepts: EarningsPerShareDiluted EarningsPerShareBasicAndDiluted
  basic earnings per share:
    names: earnings per share basic, basic net income per share, basic net earnings per share, basic loss per share, basic net loss per share, earnings per basic share
    statement: income
    unit: per share
    sign: profit
    concepts: EarningsPerShareBasic EarningsPerShareBasicAndDiluted
  diluted shares:
    names: >-
      weighted average diluted shares, diluted weighted average shares, diluted share count, weighted average diluted share count,
      weighted average shares diluted, diluted shares outstanding, weighted average shares, weighted average shares outstanding,
      weighted average number of shares, average diluted shares, diluted average shares, diluted weighted average share count
    statement: income
    unit: count
    concepts: WeightedAverageNumberOfDilutedSharesOutstanding
  basic shares:
    names: weighted average basic shares, basic weighted average shares, basic share count, weighted average shares basic, basic shares outstanding
    statement: income
    unit: count
    concepts: WeightedAverageNumberOfSharesOutstandingBasic
  dividends per share:
    names: dividends declared per share, cash dividends per share, dividends paid per share, dividends per common share, per share dividend, dividends declared per common share
    unit: per share
    sign: cost
    concepts: CommonStockDividendsPerShareDeclared CommonStockDividendsPerShareCashPaid

  # The balance sheet
  cash and cash equivalents:
    names: cash and equivalents, cash at bank and in hand, cash on hand, cash balance, cash position, cash pile, unrestricted cash
    verbs: cash
    statement: balance
    concepts: CashAndCashEquivalentsAtCarryingValue Cash
  short term investments:
    names: marketable securities, current marketable securities, current investments, current financial assets
    statement: balance
    concepts: ShortTermInvestments MarketableSecuritiesCurrent AvailableForSaleSecuritiesDebtSecuritiesCurrent
  accounts receivable:
    names: receivables, trade receivables, trade debtors, debtors, trade and other receivables, trade accounts receivable, accounts and notes receivable
    statement: balance
    concepts: AccountsReceivableNetCurrent ReceivablesNetCurrent AccountsNotesAndLoansReceivableNetCurrent
  gross receivables:
    names: gross accounts receivable, gross trade receivables, gross debtors
    formulas: [accounts receivable + allowance for doubtful accounts]
  allowance for doubtful accounts:
    names: allowance for credit losses, bad debt reserve, bad debt provision, loss allowance
    sign: cost
    concepts: AllowanceForDoubtfulAccountsReceivableCurrent AllowanceForDoubtfulAccountsReceivable
  inventory:
    names: merchandise inventories, stock in trade, total inventories
    statement: balance
    concepts: InventoryNet
  prepaid expenses:
    names: prepayments, prepaid expenses and other current assets, prepaids
    statement: balance
    concepts: PrepaidExpenseAndOtherAssetsCurrent PrepaidExpenseCurrent
  current assets:
    names: total current assets
    statement: balance
    concepts: AssetsCurrent
  property plant and equipment:
    names: >-
      property and equipment, net property plant and equipment, fixed assets, tangible fixed assets, tangible assets,
      plant and equipment, property equipment and technology
    statement: balance
    concepts: >-
      PropertyPlantAndEquipmentNet
      PropertyPlantAndEquipmentAndFinanceLeaseRightOfUseAssetAfterAccumulatedDepreciationAndAmortization
  gross property plant and equipment:
    names: gross property and equipment, property and equipment gross, property plant and equipment gross, gross fixed assets
    formulas: [property plant and equipment + accumulated depreciation]
  accumulated depreciation:
    names: accumulated depreciation and amortization
    sign: cost
    concepts: AccumulatedDepreciationDepletionAndAmortizationPropertyPlantAndEquipment
  right of use assets:
    names: operating lease right of use assets, rou assets, operating lease assets
    statement: balance
    concepts: OperatingLeaseRightOfUseAsset
  goodwill:
    statement: balance
    concepts: Goodwill
  intangible assets:
    names: intangibles, other intangible assets, acquired intangible assets, acquired intangibles, acquisition related intangibles, acquisition related intangible assets, intangible fixed assets
    statement: balance
    concepts: IntangibleAssetsNetExcludingGoodwill FiniteLivedIntangibleAssetsNet
  deferred tax assets:
    names: deferred income tax assets
    statement: balance
    concepts: DeferredIncomeTaxAssetsNet DeferredTaxAssetsNet
  total assets:
    names: assets, asset base, balance sheet total
    statement: balance
    formulas: [noncurrent assets + current assets]
    concepts: Assets
  net assets:
    statement: balance
    formulas: [total equity, total assets - total liabilities]
  noncurrent assets:
    names: total noncurrent assets, total fixed assets
    statement: balance
    formulas: [total assets - current assets]
  noncurrent liabilities:
    names: total noncurrent liabilities
    statement: balance
    formulas: [total liabilities - current liabilities]
  accounts payable:
    names: payables, trade payables, trade creditors, trade and other payables, trade accounts payable
    statement: balance
    concepts: AccountsPayableCurrent AccountsPayableTradeCurrent AccountsPayableAndAccruedLiabilitiesCurrent
  accrued liabilities:
    names: accrued expenses, accruals, accrued expenses and other current liabilities
    statement: balance
    concepts: AccruedLiabilitiesCurrent
  deferred revenue:
    names: unearned revenue, contract liabilities, deferred income, current deferred revenue
    statement: balance
    concepts: ContractWithCustomerLiabilityCurrent DeferredRevenueCurrent ContractWithCustomerLiability
  short term debt:
    names: >-
      short term borrowings, loans and notes payable, notes and loans payable, debt due within one year,
      debt maturing within one year, current debt, current borrowings, notes payable, current notes payable, notes payable current,
      short term obligations, bank overdrafts
    statement: balance
    concepts: DebtCurrent ShortTermBorrowings CommercialPaper
  current portion of long term debt:
    names: current maturities of long term debt, current installments of long term debt, current portion of debt, long term debt currently due, long term debt due within one year
    statement: balance
    concepts: LongTermDebtCurrent LongTermDebtAndCapitalLeaseObligationsCurrent
  current liabilities:
    names: total current liabilities, creditors falling due within one year
    statement: balance
    concepts: LiabilitiesCurrent
  long term debt:
    names: >-
      long term borrowings, noncurrent debt, noncurrent borrowings, term debt, long term obligations, long term loans, term loan, bank loan,
      long term debt excluding current maturities, long term debt excluding current portion,
      noncurrent notes payable, notes payable noncurrent, notes payable and other borrowings noncurrent
    statement: balance
    concepts: LongTermDebtNoncurrent LongTermDebtAndCapitalLeaseObligations LongTermNotesPayable LongTermDebt
  operating lease liabilities:
    names: lease liabilities, total operating lease liabilities, lease obligations
    concepts: OperatingLeaseLiability
  deferred tax liabilities:
    names: deferred income tax liabilities, deferred taxation
    statement: balance
    concepts: DeferredIncomeTaxLiabilitiesNet
  total liabilities:
    names: liabilities
    statement: balance
    formulas: [total assets - total equity, total assets - net assets]
    concepts: Liabilities
  retained earnings:
    names: accumulated deficit, retained profits, earnings reinvested, reinvested earnings, accumulated earnings
    statement: balance
    concepts: RetainedEarningsAccumulatedDeficit
  additional paid in capital:
    names: share premium, apic, capital in excess of par value, capital surplus
    statement: balance
    concepts: AdditionalPaidInCapital AdditionalPaidInCapitalCommonStock
  treasury stock:
    names: treasury shares, common stock held in treasury, own shares
    statement: balance
    sign: cost
    concepts: TreasuryStockValue TreasuryStockCommonValue
  accumulated other comprehensive income:
    names: aoci, accumulated other comprehensive loss
    statement: balance
    concepts: AccumulatedOtherComprehensiveIncomeLossNetOfTax
  noncontrolling interests:
    names: minority interests, nci
    statement: balance
    concepts: MinorityInterest
  shareholders equity:
    names: equity, book value, book equity, shareholders funds, total shareholders equity, net worth, shareholders deficit, equity attributable to owners of the parent
    statement: balance
    concepts: StockholdersEquity StockholdersEquityIncludingPortionAttributableToNoncontrollingInterest
  total equity:
    names: >-
      total equity including noncontrolling interests, total equity including minority interests, equity including noncontrolling interests,
      shareholders equity including noncontrolling interests, total shareholders equity including noncontrolling interests
    statement: balance
    concepts: StockholdersEquityIncludingPortionAttributableToNoncontrollingInterest StockholdersEquity
  total liabilities and equity:
    names: total liabilities and shareholders equity
    statement: balance
    concepts: LiabilitiesAndStockholdersEquity
  shares outstanding:
    names: outstanding shares, share count, shares in issue, common shares outstanding, shares of common stock outstanding
    unit: count
    concepts: CommonStockSharesOutstanding EntityCommonStockSharesOutstanding

  # The cash flow statement
  operating cash flow:
    names: >-
      cash from operations, cash flow from operations, cash from operating activities, cash flow from operating activities,
      cash provided by operating activities, cash provided by operations, cash generated from operations,
      cash generated by operating activities, cash generated by operations, cash used in operating activities,
      cash used in operations, operating cash burn, total operating activities, operating cash, cfo, ocf, cffo
    statement: cash
    concepts: NetCashProvidedByUsedInOperatingActivities NetCashProvidedByUsedInOperatingActivitiesContinuingOperations
  investing cash flow:
    names: >-
      cash from investing activities, cash flow from investing activities, cash used in investing activities, cash from investing,
      cash flow from investing, cash used in investing, cash provided by investing activities, total investing activities, cfi
    statement: cash
    concepts: NetCashProvidedByUsedInInvestingActivities NetCashProvidedByUsedInInvestingActivitiesContinuingOperations
  financing cash flow:
    names: >-
      cash from financing activities, cash flow from financing activities, cash used in financing activities, cash from financing,
      cash flow from financing, cash used in financing, cash provided by financing activities, total financing activities, cff
    statement: cash
    concepts: NetCashProvidedByUsedInFinancingActivities NetCashProvidedByUsedInFinancingActivitiesContinuingOperations
  capital expenditures:
    names: >-
      capex, capital spending, capital spend, purchases of property and equipment, purchases of property plant and equipment,
      additions to property plant and equipment, property plant and equipment additions, property plant and equipment purchases,
      payments for property plant and equipment, acquisitions of property and equipment, purchase of tangible fixed assets,
      capital additions, spend on property and equipment, spend on property plant and equipment
    statement: cash
    sign: cost
    concepts: PaymentsToAcquirePropertyPlantAndEquipment PaymentsToAcquireProductiveAssets
  depreciation and amortization:
    names: >-
      depreciation depletion and amortization, depreciation and depletion, depreciation and amortization expense, amortization and depreciation,
      depreciation and amortization of intangibles, depreciation and amortization of intangible assets, depreciation and amortization of acquired intangibles
    statement: cash
    sign: cost
    formulas: ["depreciation + [amortization]"]
    concepts: DepreciationDepletionAndAmortization DepreciationAndAmortization DepreciationAmortizationAndAccretionNet
  depreciation:
    names: depreciation expense, depreciation charge
    statement: cash
    sign: cost
    concepts: Depreciation
  amortization:
    names: amortization of intangible assets, amortization of intangibles, amortization expense, intangible amortization
    statement: cash
    sign: cost
    concepts: AmortizationOfIntangibleAssets AdjustmentForAmortization
  stock based compensation:
    names: >-
      share based compensation, sbc, stock comp, stock compensation, share based payments, equity compensation, stock based comp,
      share based comp, stock based compensation expense, share based compensation expense, stock comp expense, equity based compensation
    statement: cash
    sign: cost
    concepts: ShareBasedCompensation AllocatedShareBasedCompensationExpense
  dividends paid:
    names: dividends, cash dividends, dividend payments, dividends to shareholders, cash dividends paid, equity dividends paid
    statement: cash
    sign: cost
    concepts: PaymentsOfDividendsCommonStock PaymentsOfDividends PaymentsOfOrdinaryDividends
  share repurchases:
    names: >-
      repurchases, stock repurchases, repurchases of common stock, purchases of treasury stock, treasury stock purchases,
      purchases of treasury shares, payments to purchase common stock, repurchasing stock, purchases of common stock, common stock acquired, purchase of own shares, repurchase stock, repurchase shares
    statement: cash
    sign: cost
    concepts: PaymentsForRepurchaseOfCommonStock PaymentsForRepurchaseOfEquity
  number of shares repurchased:
    names: shares purchased, shares acquired
    unit: count
    sign: cost
    concepts: StockRepurchasedDuringPeriodShares TreasuryStockSharesAcquired StockRepurchasedAndRetiredDuringPeriodShares
  acquisitions:
    names: acquisitions net of cash acquired, business combinations, m&a, acquisition of businesses, cash paid for acquisitions
    statement: cash
    sign: cost
    concepts: PaymentsToAcquireBusinessesNetOfCashAcquired
  debt issued:
    names: proceeds from debt, proceeds from issuance of debt, proceeds from long term debt, debt issuance, proceeds from borrowings, new borrowings
    statement: cash
    concepts: ProceedsFromIssuanceOfLongTermDebt ProceedsFromIssuanceOfDebt ProceedsFromDebtNetOfIssuanceCosts
  debt repaid:
    names: repayments of debt, repayments of long term debt, debt repayments, repayment of borrowings
    statement: cash
    sign: cost
    concepts: RepaymentsOfLongTermDebt RepaymentsOfDebt
  interest paid:
    names: cash paid for interest, cash interest, interest payments, cash interest paid
    sign: cost
    concepts: InterestPaidNet InterestPaid
  income taxes paid:
    names: cash paid for income taxes, cash taxes, taxes paid, income tax payments, cash paid for taxes, cash income taxes, cash taxes paid
    sign: cost
    concepts: IncomeTaxesPaidNet IncomeTaxesPaid

  # Notes and prose
  monthly recurring revenue:
    names: mrr
  annual recurring revenue:
    names: arr, annualized recurring revenue
    formulas: [12 * monthly recurring revenue]
  remaining performance obligations:
    names: backlog, revenue backlog, order backlog, order book
    concepts: RevenueRemainingPerformanceObligation
  remaining repurchase authorization:
    names: repurchase authorization remaining, remaining authorization, remaining repurchase capacity, available for repurchase, left on the repurchase authorization, repurchase authorization left, repurchase capacity
    concepts: StockRepurchaseProgramRemainingAuthorizedRepurchaseAmount1
  unrecognized tax benefits:
    names: uncertain tax positions, utb
    concepts: UnrecognizedTaxBenefits
  operating lease cost:
    names: operating lease expense
    sign: cost
    concepts: OperatingLeaseCost
  employees:
    names: headcount, head count, staff, workforce, people, workers, associates, team members, colleagues, fte, full time equivalents
    verbs: employ
    unit: count
  stores:
    names: shops, store count, outlets
    unit: count
    concepts: NumberOfStores
  comparable sales:
    names: comps, comp sales, comparable store sales, comparable sales growth, comp growth, comp sales growth, comparable sales increase, comparable sales change, comparable store sales growth
    unit: percent

metrics:
  # Margins
  gross margin:
    names: gross profit margin, gross margin rate, gross profit rate, gross profit percent, gm percent
    unit: percent
    formulas: [gross profit / revenue]
  operating margin:
    names: operating profit margin, operating income margin, ebit margin, opm, segment margin, segment profit margin, operating earnings margin, operating income percent margin
    verbs: margin
    unit: percent
    formulas: [operating income / revenue]
  pretax margin:
    names: pretax profit margin, pretax income margin
    unit: percent
    formulas: [pretax income / revenue]
  net margin:
    names: net profit margin, profit margin, net income margin, net earnings margin, return on sales
    unit: percent
    formulas: [net income / revenue]
  contribution margin:
    unit: percent
    formulas: [contribution / revenue]
  ebitda:
    names: earnings before interest taxes depreciation and amortization
    formulas: [operating income + depreciation and amortization]
  ebitda margin:
    names: ebitda percent margin
    unit: percent
    formulas: [ebitda / revenue]
  nopat:
    names: net operating profit after tax
    formulas: [operating income * (1 - effective tax rate)]
  effective tax rate:
    names: tax rate, etr, effective income tax rate, effective rate
    unit: percent
    formulas: [income tax / pretax income]
  cash tax rate:
    unit: percent
    formulas: [income taxes paid / pretax income]
  research and development intensity:
    names: research intensity, research and development ratio
    unit: percent
    formulas: [research and development / revenue]
  selling general and administrative ratio:
    names: overhead ratio, selling general and administrative rate, selling general and administrative intensity
    unit: percent
    formulas: [selling general and administrative / revenue]
  operating expense ratio:
    names: opex ratio, cost to income ratio
    unit: percent
    formulas: [operating expenses / revenue]
  cost of sales ratio:
    names: cogs margin, cogs percent margin, cogs ratio
    unit: percent
    formulas: [cost of sales / revenue]
  incremental operating margin:
    names: incremental margin, decremental margin, drop through
    unit: percent
    formulas: [change operating income / change revenue]
  medical care ratio:
    names: medical loss ratio, medical cost ratio, mlr, mcr
    unit: percent
    formulas: [medical costs / premiums]

  # Returns
  return on assets:
    names: roa, return on average assets, return on total assets, return on average total assets
    unit: percent
    formulas: [net income / average total assets, net income / total assets]
  return on equity:
    names: roe, return on average equity, return on shareholders equity, return on average shareholders equity
    unit: percent
    formulas: [net income / average shareholders equity, net income / shareholders equity]
  invested capital:
    formulas: [total debt + total equity - cash and cash equivalents]
  return on invested capital:
    names: roic, return on average invested capital
    unit: percent
    formulas: [nopat / average invested capital, nopat / invested capital]
  capital employed:
    formulas: [total assets - current liabilities]
  return on capital employed:
    names: roce
    unit: percent
    formulas: [operating income / capital employed]

  # Cash flow
  free cash flow:
    names: fcf
    formulas: [operating cash flow - capital expenditures]
  free cash flow margin:
    names: fcf margin
    unit: percent
    formulas: [free cash flow / revenue]
  operating cash flow margin:
    names: ocf margin, cash flow margin, cfo margin
    unit: percent
    formulas: [operating cash flow / revenue]
  free cash flow conversion:
    names: fcf conversion
    unit: percent
    formulas: [free cash flow / net income]
  cash conversion:
    names: cash conversion ratio, earnings quality ratio, quality of earnings
    unit: ratio
    formulas: [operating cash flow / net income]
  capital intensity:
    names: capex intensity, capex ratio
    unit: percent
    formulas: [capital expenditures / revenue]
  dividend payout ratio:
    names: payout ratio, dividend payout
    unit: percent
    formulas: [dividends paid / net income, dividends per share / diluted earnings per share]
  retention ratio:
    names: plowback ratio, earnings retention
    unit: percent
    formulas: [1 - dividend payout ratio]
  dividend cover:
    names: dividend coverage
    unit: ratio
    formulas: [net income / dividends paid]
  shareholder distributions:
    names: >-
      capital returned, capital returns, cash returned, shareholder returns, cash returned to shareholders,
      capital returned to shareholders, returned to shareholders, back to shareholders, shareholder payout, distributions to shareholders
    formulas: [dividends paid + share repurchases]
  total payout ratio:
    unit: percent
    formulas: [shareholder distributions / net income]

  # Liquidity
  working capital:
    names: net working capital, nwc, net current assets
    formulas: [current assets - current liabilities]
  current ratio:
    names: working capital ratio
    unit: ratio
    formulas: [current assets / current liabilities]
  quick ratio:
    names: acid test, acid test ratio
    unit: ratio
    formulas: ["(cash and short term investments + accounts receivable) / current liabilities", (current assets - inventory) / current liabilities]
  cash ratio:
    unit: ratio
    formulas: [cash and short term investments / current liabilities]
  operating cash flow ratio:
    unit: ratio
    formulas: [operating cash flow / current liabilities]
  cash and short term investments:
    names: cash and marketable securities, cash cash equivalents and marketable securities, cash cash equivalents and short term investments
    formulas: ["cash and cash equivalents + [short term investments]"]

  # Debt
  total debt:
    names: debt, borrowings, gross debt, total borrowings, debt load
    formulas: ["long term debt + [short term debt] + [current portion of long term debt]"]
  net debt:
    formulas: [total debt - cash and short term investments]
  net cash position:
    verbs: net cash
    formulas: [cash and short term investments - total debt]
  debt to equity:
    names: debt to equity ratio, total debt to equity, debt / equity, gearing, d / e
    unit: ratio
    formulas: [total debt / shareholders equity]
  debt to capital:
    names: debt to capital ratio, debt to total capital, debt to capitalization, debt to total capitalization, debt to cap
    unit: percent
    formulas: [total debt / (total debt + total equity)]
  debt to assets:
    names: debt ratio, debt to total assets
    unit: ratio
    formulas: [total debt / total assets]
  debt to ebitda:
    names: gross leverage, leverage ratio, gross debt to ebitda, total debt to ebitda
    unit: ratio
    formulas: [total debt / ebitda]
  net debt to ebitda:
    names: net leverage
    unit: ratio
    formulas: [net debt / ebitda]
  liabilities to equity:
    unit: ratio
    formulas: [total liabilities / shareholders equity]
  equity ratio:
    names: equity to assets
    unit: percent
    formulas: [shareholders equity / total assets]
  equity multiplier:
    names: financial leverage
    unit: ratio
    formulas: [total assets / shareholders equity]
  interest coverage:
    names: interest cover, times interest earned, interest coverage ratio
    unit: ratio
    formulas: [operating income / interest expense]
  cost of debt:
    unit: percent
    formulas: [interest expense / average total debt]

  # Efficiency
  asset turnover:
    names: total asset turnover, asset turns
    unit: ratio
    formulas: [revenue / average total assets, revenue / total assets]
  fixed asset turnover:
    unit: ratio
    formulas: [revenue / average property plant and equipment, revenue / property plant and equipment]
  inventory turnover:
    names: inventory turns, inventory turn over, stock turnover, stock turn
    unit: ratio
    formulas: [cost of sales / average inventory, cost of sales / inventory]
  receivables turnover:
    names: accounts receivable turnover
    unit: ratio
    formulas: [revenue / average accounts receivable, revenue / accounts receivable]
  payables turnover:
    names: accounts payable turnover
    unit: ratio
    formulas: [cost of sales / average accounts payable, cost of sales / accounts payable]
  days sales outstanding:
    names: dso, debtor days, receivable days, days receivable, days of sales, collection period, days sales in receivables
    unit: days
    formulas: [days * average accounts receivable / revenue, days * accounts receivable / revenue]
  days inventory outstanding:
    names: dio, inventory days, days of inventory, days sales of inventory, dsi, stock days, days inventory on hand
    unit: days
    formulas: [days * average inventory / cost of sales, days * inventory / cost of sales]
  days payable outstanding:
    names: dpo, creditor days, payable days, days payable
    unit: days
    formulas: [days * average accounts payable / cost of sales, days * accounts payable / cost of sales]
  cash conversion cycle:
    names: ccc, cash cycle
    unit: days
    formulas: [days inventory outstanding + days sales outstanding - days payable outstanding]
  customer acquisition cost:
    names: cac, blended cac, cost per new customer
    formulas: [sales and marketing / new customers]
  book to bill:
    unit: ratio
    formulas: [orders / revenue]

  # Per share and per head
  book value per share:
    names: bvps, net assets per share, net asset value per share
    unit: per share
    formulas: [shareholders equity / shares outstanding, shareholders equity / diluted shares]
  tangible book value:
    names: tangible equity, tangible net worth
    formulas: ["shareholders equity - goodwill - [intangible assets]"]
  free cash flow per share:
    names: fcf per share
    unit: per share
    formulas: [free cash flow / diluted shares]
  operating cash flow per share:
    names: cash flow per share
    unit: per share
    formulas: [operating cash flow / diluted shares]
  average repurchase price:
    names: >-
      average price paid per share, average price per share, average repurchase price per share,
      average cost per share, average price paid
    unit: per share
    formulas: [share repurchases / number of shares repurchased]
  revenue per share:
    names: sales per share
    unit: per share
    formulas: [revenue / diluted shares]
  revenue per employee:
    names: sales per employee, revenue per head
    formulas: [revenue / employees]

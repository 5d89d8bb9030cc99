# Model-labelled questions, written before the report reader. Each has the programs whose values count as right.
# The reports in this folder are synthetic. The filings are public, and are read from --filings.
plain:
  bakery.md:
    What was revenue in 2024?: ["multiply(167500, 1)"]
    By what percentage did revenue grow from 2024 to 2025?: ["subtract(184250, 167500), divide(#0, 167500)"]
    How much did net income increase between 2023 and 2025?: ["subtract(19837, 10462)"]
    What was the gross margin in 2025?: ["divide(82912, 184250)"]
    What share of revenue went on wages and salaries in 2024?: ["divide(38960, 167500)"]
    What was average rent over the three years?: ["add(12780, 11940), add(#0, 12310), divide(#1, 3)"]
    How much did interest expense fall from 2023 to 2025?: ["subtract(2720, 2150)", "subtract(2150, 2720)"]
    What was the change in other income from 2024 to 2025?: ["subtract(-412, 265)"]
    How many shops were added in 2025?: ["subtract(142, 131)"]
    What was the percent change in advertising costs from 2024 to 2025?: ["subtract(6.4, 5.1), divide(#0, 5.1)"]
    Was rent higher in 2024 than in 2023?: ["greater(11940, 12310)"]
    What was diluted EPS in 2025?: ["multiply(1.62, 1)"]
  freight.csv:
    What percentage of total revenue came from Europe in 2024?: ["divide(768.4, 2811.2)"]
    What was the growth rate of Asia Pacific revenue from 2023 to 2024?: ["subtract(530.9, 455.2), divide(#0, 455.2)"]
    What were Europe and Latin America together in 2022?: ["add(742.1, 96.7)"]
    How much larger was North America than Europe in 2023?: ["subtract(1318.9, 701.5)"]
    What was the operating margin in 2023?: ["multiply(12.5%, 1)"]
    By how many percentage points did operating margin rise from 2022 to 2024?: ["subtract(13.1%, 11.2%)"]
    What was the average total revenue from 2022 to 2024?: ["add(2431.4, 2593.9), add(#0, 2811.2), divide(#1, 3)"]
    What was the change in Latin America revenue from FY2023 to FY2024?: ["subtract(109.6, 118.3)"]
    What is the ratio of North America to Asia Pacific revenue in 2024?: ["divide(1402.3, 530.9)"]
  instruments.html:
    What was the change in cash and cash equivalents from 2020 to 2021?: ["subtract(312.4, 268.0)"]
    What portion of total assets was goodwill in 2021?: ["divide(640.2, 1305.3)"]
    By what percent did inventories increase in 2021?: ["subtract(154.9, 121.6), divide(#0, 121.6)"]
    What was the ratio of long-term debt to shareholders' equity in 2020?: ["divide(475.0, 540.7)"]
    What was accumulated other comprehensive loss at the end of 2021?: ["multiply(-48.3, 1)"]
    What percentage of minimum lease payments is due in 2022?: ["divide(18.2, 80.0)"]
    What are the lease payments for 2023 and 2024 combined?: ["add(15.6, 11.9)"]
    What was total research and development expense for 2019, 2020 and 2021?: ["add(88.5, 79.0), add(#0, 72.6)"]
    What was the average price per share repurchased in 2021?: ["divide(96.0, 1.5)"]
    Did total liabilities exceed shareholders' equity in 2020?: ["greater(642.9, 540.7)"]
  software.txt:
    What were subscriptions in Q3?: ["multiply(9610, 1)"]
    How much did total sales grow from Q1 to Q4?: ["subtract(12985, 10570)", "subtract(12985, 10570), divide(#0, 10570)"]
    What percentage of total sales was consulting in Q2?: ["divide(1890, 10865)"]
    What was total marketing expense for the four quarters?: ["add(3100, 3350), add(#0, 3275), add(#1, 3900)"]
    What was the change in operating profit from Q1 to Q2?: ["subtract(115, -240)"]
    What was the highest quarterly consulting figure?: ["multiply(2605, 1)"]
    By what percentage did the number of employees grow in 2026?: ["subtract(415, 360), divide(#0, 360)"]
    What percentage of the credit facility was drawn?: ["divide(9, 25)"]
    How many employees did the firm have at the end of 2026?: ["multiply(415, 1)"]

unrelated:
  bakery.md:
    - What was the change in goodwill from 2024 to 2025?
    - What was revenue in 2018?
    - What percentage of total assets was inventory in 2025?
    - Who is the chief executive?
    - What was research and development expense in 2025?
    - How much did long-term debt increase in 2025?
    - What is the capital of Australia?
    - What was the growth in net income from 2019 to 2020?
    - How many barrels of oil were produced in 2024?
    - What was the average depreciation expense from 2023 to 2025?
  freight.csv:
    - What percentage of total revenue came from Africa in 2024?
    - What was net income in 2023?
    - How many trucks does the carrier own?
    - What was the change in fuel costs from 2022 to 2024?
    - What is the boiling point of water?
    - What was the dividend per share in 2024?
    - By how much did pension obligations fall in 2023?
    - What will total revenue be in 2030?
    - What was the ratio of debt to equity in 2024?
    - Was the tax rate higher in 2024 than in 2023?
  instruments.html:
    - What was the percentage change in revenue from 2020 to 2021?
    - How many employees does the company have?
    - What was the advertising expense in 2021?
    - What portion of stock options vested in 2020?
    - How tall is the Eiffel Tower?
    - What was goodwill in 2015?
    - What was the average interest rate on deposits?
    - What were sales in Germany and France combined?
    - Why did the auditor resign?
    - What was the increase in warranty claims during 2021?
  software.txt:
    - What was the cash balance in Q4?
    - What percentage of customers renewed their contracts?
    - What was the change in accounts payable from Q1 to Q2?
    - How many goals were scored in the final?
    - What was the share price at the end of 2026?
    - What is the average age of the directors?
    - What was the income tax expense in Q3?
    - How much did hardware inventory grow from Q2 to Q3?
    - What is the square root of 144?
    - What was the ratio of current assets to current liabilities?

filings:
  apple_10-K.html.gz:
    What was the percentage change in total net sales from 2023 to 2024?: ["subtract(391035, 383285), divide(#0, 383285)"]
    What percentage of total net sales came from iPhone in 2024?: ["divide(201183, 391035)"]
    What was net income in 2023?: ["multiply(96995, 1)"]
    How much did research and development expense increase from 2022 to 2024?: ["subtract(31370, 26251)"]
    What was the change in Greater China net sales from 2023 to 2024?: ["subtract(66952, 72559)"]
    What was the effective tax rate in 2024?: ["multiply(24.1%, 1)"]
    What was the ratio of total current assets to total current liabilities in 2024?: ["divide(152987, 176392)"]
    What was the average operating income from 2022 to 2024?: ["add(123216, 114301), add(#0, 119437), divide(#1, 3)"]
    By what percent did inventories grow from 2023 to 2024?: ["subtract(7286, 6331), divide(#0, 6331)"]
    What were Mac and iPad net sales combined in 2024?: ["add(29984, 26694)"]
    What was diluted earnings per share in 2022?: ["multiply(6.11, 1)"]
    What was the change in cash generated by operating activities from 2023 to 2024?: ["subtract(118254, 110543)"]
    What share of total term debt principal is due in 2026?: ["divide(12342, 97341)"]
    What was the growth rate of Services net sales from 2022 to 2023?: ["subtract(85200, 78129), divide(#0, 78129)"]
    How many full-time equivalent employees did the company have?: ["multiply(164000, 1)"]
    What was the operating income of Europe in 2024?: ["multiply(41790, 1)"]
    What was the change in share-based compensation expense from 2022 to 2023?: ["subtract(10833, 9038)"]
    Was the provision for income taxes higher in 2023 than in 2022?: ["greater(16741, 19300)"]
    What percentage of gross property, plant and equipment was land and buildings in 2024?: ["divide(24690, 119128)"]
    What was the change in other income/(expense), net from 2023 to 2024?: ["subtract(269, -565)"]
  buckle_earnings_release.html.gz:
    What was the change in inventory from October 28, 2023 to November 2, 2024?: ["subtract(149351, 152289)"]
    What was gross profit for the thirteen weeks ended November 2, 2024?: ["multiply(140071, 1)"]
    What was the percentage change in income from operations for the thirty-nine weeks from 2023 to 2024?:
      ["subtract(145139, 174556), divide(#0, 174556)"]
    What percentage of total assets was cash and cash equivalents on November 2, 2024?: ["divide(301958, 976270)"]
    What were total liabilities on February 3, 2024?: ["multiply(476590, 1)"]
    How much did net income fall in the third quarter of 2024 compared with 2023?:
      ["subtract(51.8, 44.2)", "subtract(44.2, 51.8)", "subtract(51762, 44172)", "subtract(44172, 51762)"]
    What was the ratio of total current assets to total current liabilities on November 2, 2024?: ["divide(504928, 212770)"]
    What were selling and general and administrative expenses combined for the thirteen weeks ended October 28, 2023?:
      ["add(70242, 12908)"]
    What was the increase in retained earnings from February 3, 2024 to November 2, 2024?: ["subtract(284986, 220030)"]
    What were online sales for the 39-week period ended November 2, 2024?: ["multiply(128.0, 1)"]

"""How unlikely each reading of a figure is. A cost is the natural logarithm of the odds against it.

A figure's digits are its evidence, in the same unit: 1,234 is hit by chance once in some
thousands of tries, and 7 once in twenty.
"""

SAID = 0.0
"""The figure's own clause or labels say so."""
NEAR = 0.5
"""Its headings, its sentence or the figure before it say so."""
LIKELY = 1.0
POSSIBLE = 2.0
AGAINST = 3.0
"""Its own words say something else."""
UNSAID = 4.5
"""Nothing says so. Only words that are not understood could."""
BLIND = 6.5
"""One of all the stored categories, of which the words name none."""

SAFETY = 3.0
"""A reading is accepted if the evidence passes its cost by this much: odds of 20 to 1."""
PLAIN = 1.25
"""A reading this cheap is what the words say, and is accepted for a figure however small."""
DEAREST = 12.0
TIERS = (2.5, 6.0, DEAREST)
"""The search widens to each of these costs in turn, so that plain figures cost few queries."""
MARGIN = 2.0
"""Readings that fit, and whose costs are nearer than this, are rivals."""
HISTORY = 3
"""Rivals that also agree in this many earlier periods are taken to mean the same."""

SLIP = 4.5
"""What it costs to take a figure for another with one digit wrong, of which it has about 90."""
CLOSE = 0.35
"""A figure whose words leave some doubt is called wrong only within this share of the right one."""
FAR_OFF = 3
"""A figure that is over so many times another is more likely another thing than a slip."""
CONSENSUS = 0.6
"""The share of a row's or a column's figures that must agree, to teach the others its meaning."""

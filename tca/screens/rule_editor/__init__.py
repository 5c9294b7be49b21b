"""The editors of discrete rules.

    editor.py         `RuleEditor`, the panel: a box with the rule's text, above a grid that stays in step with it.
    spots.py          What a grid is made of: lines of spots, each of which the cursor can rest on and press.
    grids.py          Lays out each kind of rule as such lines.
    neighbourhood.py  Draws the small picture of a neighbourhood that stands above each of Hensel's letters.
    findings.py       `Findings`, at the foot: runs soups under the rule, and shows the objects that they leave.
    elementary.py     `ElementaryEditor`, a separate and simpler editor for Wolfram's 256 rules of one dimension.

Rules are immutable, and reach the pane only through the text box. Pressing a spot makes a new rule, whose name is put
in the box and applied just as if it had been typed. The grid is laid out afresh from the rule whenever it is needed.

So the editor holds little: the last valid rule, any error in the text, the cursor's line and column, and which parts
of the grid are expanded. It also holds the panes as they were before the first edit. Every rule is applied to those,
so that a half-typed rule, such as B3/S2 on the way to B3/S23, does no harm to the cells.
"""

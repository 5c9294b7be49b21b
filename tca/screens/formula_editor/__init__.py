"""The editor of a continuous rule's equations. Whenever its text is a valid formula, the running pane obeys it.

    editor.py        `FormulaEditor`, the panel: its keys, and the help or the error under the text.
    live_edit.py     `LiveEdit` gives each valid text to the panes, and decides which cells it applies to.
    text_area.py     `TextArea`, the widget that holds the text and the cursor.
    wrapping.py      Breaks the text into the rows that fit the widget.
    highlighting.py  Colours the text.
    numbers.py       Finds the number under the cursor, and nudges it.
    lists.py         The list of all that a formula can say, and the list of formulas to begin from.

There are two versions of the formula: the text in the `TextArea`, and the equations of the pane's rule. They differ
while the text has a mistake. If the pane's equations are changed from outside, as by an undo, the text is replaced.
A text that differs when the editor closes goes into `lab.formula_drafts`, and comes back when the editor is next
opened on the same equations.
"""

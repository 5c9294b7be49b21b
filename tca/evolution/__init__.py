"""Making new rules from old ones, and telling the interesting ones from the dull.

| Module          | Job                                                                                      |
|-----------------|------------------------------------------------------------------------------------------|
| `variation.py`  | Mutates, randomizes and crosses recipes                                                  |
| `trial.py`      | Runs a world off-screen until it shows a `Fault`. Every "is this dull?" is answered here |
| `measures.py`   | What the trial can measure, by way of `statistics.py`                                    |
| `thresholds.py` | The limits on those measures: a table for each use                                       |
| `mutants.py`    | Draws a family of mutants, and screens out the dull ones                                 |
| `breeder.py`    | Capow's evolution of the lab's panes, scored by the readings of `analysis.py`            |

`random_recipes.py` picks among the built-in rules at random.

This package cannot draw, and does not know how fast a world is shown. A caller passes both in, as an `Observer`.
"""

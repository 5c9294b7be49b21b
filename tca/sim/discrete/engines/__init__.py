"""The engines that step discrete cells, and the choice among them. The cells come out the same in every engine.

A world's cells stay a `Pattern` until their first step. Its *space* (`space.py`) then moves them into an `Engine`:

    the rule                      the grid          the space       the engine
    sees the 3x3 neighbourhood    has an edge       TiledGrid       `tiles`
    sees the 3x3 neighbourhood    is endless        EndlessPlane    `tiles` or `hashlife`, whichever proves faster
    is a lattice rule             is of any kind    LatticeSpace    `lattice`

Each of those three packages opens with an account of its idea and its data. `engine_choice.py` and `budget.py` explain
the choice between tiles and HashLife. Searches run their soups through a `SoupRunner`, in `soup_runner.py`.
"""

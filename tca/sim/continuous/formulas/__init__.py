"""The formula compiler, which turns a continuous rule's text into machine code that steps a field.

A formula is never executed as Python. It is parsed into a graph of simple operations, and the graph is compiled:

    text
      |   tokens.py        cuts it into tokens, and groups those into statements
      |   definitions.py   says what each statement defines: an equation, a parameter, a part, a start or a limit
      |   expressions.py   parses each right-hand side, and expands the calls that functions.py lists
      v
    graph (nodes.py), which a `Formula` holds (formula.py)
      |                                                   |
      |   updates.py   gives each variable's next value   |   start.py   works out the `start` lines by numpy
      |   stepper.py   fits that to one field             v
      |   maths.py     writes exp or sin as arithmetic    the first cells
      |   sweep.py     compiles the loop over the cells
      v
    sweep: machine code that takes every cell one step on

Three ideas keep the compiler small and the sweep fast.

- Equal parts are one node, so nothing is worked out twice. A named part is only a name for a node.
- A neighbour is the same expression, with each leaf read at another offset. So `laplace` is plain arithmetic on
  shifted copies of its argument, and works on any expression.
- Each node knows what it varies with. What is the same for every cell is worked out once, by numpy, and handed to the
  sweep as a number. So a new value for a parameter seldom needs a new sweep.

A worked example
----------------

    1D; u' = rate*laplace(u); rate = 0.2

This has three statements. The tokens of the second are `u  '  =  rate  *  laplace  (  u  )`. It is an equation that
gives a rate of change, so u becomes `u + dt*(rate*laplace(u))`. In one dimension `laplace(u)` expands to
`(u.l + u.r) - 2*u`, and the factors that are the same for every cell are gathered together. The graph is then:

    +
    |-- u                   the leaf ("now", variable 0, offset (0, 0))
    `-- *
        |-- dt*rate         varies only with the parameters, so numpy works it out: 0.2
        `-- -
            |-- u.l + u.r   the same leaf, at the offsets (-1, 0) and (1, 0)
            `-- 2*u         this u is the very node at the top

The sweep loads u at three offsets, for several cells at once, does that arithmetic and stores the result.

rule.py wraps a formula as a rule, with the parameters that parameters.py finds in it. built_in.py does so for tca's own
rules. The same text means the same in both.

Adding a function
-----------------

Add a row to `GROUPS` in functions.py, with an example call, a line of help, and a function that builds the result from
nodes. Nodes have Python's operators, and `apply` gives the other operations of `nodes.OPERATIONS`:

    FormulaFunction("sech(x)", "The hyperbolic secant.", lambda x: 2 / (apply("exp", x) + apply("exp", -x))),

The parser, the editor's list and docs/functions.md (which `make pages` writes) follow from that row. Test its values
in tests/sim/continuous/test_operators.py.

Only a function that cannot be built from the present operations needs more: numpy's version in `nodes.OPERATIONS`, a
version in plain arithmetic in `maths.EXPANSIONS`, and its cost in `cost.COSTS`.
"""

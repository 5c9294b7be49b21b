"""Invents scenes: automata that nobody has seen before.

Nearly every rule that is drawn at random is dull. It dies, freezes, blows up or turns to noise. So invention is a
search: draw a rule from a part of the space where good ones are fairly common, run it off-screen, and throw it away at
the first sign of dullness. A try takes some tens of milliseconds, and a family gets up to 40 of them for one scene.

    Family --> inventor --> Draft --> measure ------> trial --------> dress -------> World, ready to show
                  ^         a random  its grain and   play it for as  view, colours,
                  |         rule and  speed set its   long as it will monitor, name
                  |         a start   scale and pace  be shown        and caption
                  |                      |               |               |
                  +-------- Fault -------+---------------+---------------+ (it flashes)

A family (`families.py`) is a group of inventors whose scenes look alike. Families take turns, so that the ones that
succeed easily do not crowd out the rest. An inventor is a function from a random generator to a `Draft`. Those in
`equations.py` write formulas, those in `digital.py` spell discrete rules, and those in `variations.py` disturb known
rules. The numbers in an inventor are the bounds of its search, found by experiment. Any values are safe there, since
the trial rejects what is dull: poor ones only make the search slower.

A draft has no look yet, since nothing is known of how large or how fast its patterns are. `staging.py` measures
those and sets the look from them. It then runs the trial of `tca.evolution`, whose `thresholds.py` says what is dull.
Worlds are deterministic, so what the trial saw is exactly what will be shown. `invent.py` joins these steps.
"""

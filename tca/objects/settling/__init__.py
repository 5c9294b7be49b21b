"""Proves that a pattern has settled, and says into what.

A population that repeats is only a hint: two gliders may be on their way to a crash a million steps off. So a pattern
counts as settled only when this proof succeeds.

1. **Watch.** A soup runner steps the pattern through a *window* of generations, and notes every cell that is ever
   alive in it. Those cells are the *envelope*.

2. **Split.** The envelope falls into *clusters*, each of which is more than twice the rule's reach from all the others.
   No cell ever saw two clusters at once, so during the window each ran exactly as it would have run alone.

        o o        . .            . o . . .
        o o      . o . .          . . o . . .         o  alive at the start of the window
                 . o . .          o o o . . .         .  alive later in the window
                   o .              . . . . .
       a block   a blinker        a glider

3. **Run each alone.** Every cluster must come back to its first shape, perhaps moved, within the window. It is then
   periodic for ever, if it is left alone. Clusters are remembered by a hash of their cells, so only a new one has to be
   run, split into objects and named.

4. **Look ahead.** Each cluster has a *course*: a box that always holds it, and that moves at a constant velocity. If no
   two courses ever come within range, no cluster will be disturbed, and the pattern has settled. Two clusters that keep
   pace with each other are safe even within range, if the window was long enough to show every pairing of their phases.

What is left is called *ash*.

The modules
-----------
soup_runners     Chooses the runner that steps a pattern, guesses when the proof is worth trying, and gives the envelope
ash              Steps 2 to 4 of the proof
settling_time    Finds the exact generation at which a pattern settled
parts            Uses the same clusters to take any pattern apart, whether it has settled or not
"""

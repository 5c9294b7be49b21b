"""The lab's running state: its panes, their histories, undo, and the threads that step them.

The aim is that the interface never waits for a world, and that any change can be undone. Both come from one rule: a
change never alters a running world. It makes a new pane, which describes the changed world.

    Experiment                    the interface's thread alone uses this
      UndoStack    past ... [present] ... future, each a Moment
        Moment     a tuple of panes
          Pane     a look, and
            Run    a lock, which the runner's threads take, round
              Simulation    a World, which follows
                History     a start, and each Edit at its generation:  start --- draw --- new rule --- now - - end

A **history** is an immutable value. Worlds are deterministic, so any generation can be made again from it, and a few
checkpoints make that quick. Going back in time, saving a file and freeing memory all rest on this.

A **pane** is immutable too. An edit gives a new pane with a new **run**, which at first holds only the changed history
and a note of the run that it came from. When a thread first needs its world, that thread copies the old run's world
and makes the edit on the copy. The old pane stays as it was on the undo stack, so undo only has to put it back.

The **runner** has a few threads, and only they touch a running world:

    interface                          a runner's thread
    play(groups of panes)  --------->  claims the group that is most due, steps it for 4 ms, and lets it go
    read(pane, function)   --------->  calls the function on the simulation, between two such slices
               Future      <---------

Linked panes, such as a rule and its mutants, are one group, so they stay at the same generation.
"""

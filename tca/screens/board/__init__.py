"""The grid of panes, and the frames that fill it. `frame_loop` opens with how a frame gets to the terminal."""

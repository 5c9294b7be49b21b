"""Turns pictures into what a terminal understands, and sends them at the pace that its link allows.

A `Display` finds out what the terminal can do, and chooses an `Encoder`, which turns each picture into text or images.
A `FrameScheduler` says when a frame is due, whether it fits the link, and whether it would make the screen flash.
"""

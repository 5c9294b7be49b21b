"""The parts that dialogs are built from: lines of text, scrolling rows, a box to type in, plots and thumbnails."""

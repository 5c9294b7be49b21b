"""The parts that dialogs are built from."""

"""The families of rules in Mirek Wojtowicz's MCell, other than those that Golly spells the same way."""

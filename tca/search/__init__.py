"""Censuses and hunts: work that is cut into batches, for every core of a machine or of a cluster."""

"""Measuring and judging a trial run, varying a rule, and breeding."""

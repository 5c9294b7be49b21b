"""Random soups, and the censuses and hunts that run them."""

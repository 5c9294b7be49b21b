"""One module for each way of showing pixels."""

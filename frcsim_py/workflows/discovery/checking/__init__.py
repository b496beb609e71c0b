"""`frcsim check`: comparing what the code believes with the model. Start at `comparison.py`."""

"""The entity model: tokens in, labelled spans and their grammar out. `labeller.py` has the steps."""

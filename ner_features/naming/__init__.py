"""Naming: labelled spans in; names, keys and date values out. `namer.py` has the steps."""

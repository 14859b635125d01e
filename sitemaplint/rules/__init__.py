"""The built-in rules. `settings/registry.py` finds them in the modules of this package."""

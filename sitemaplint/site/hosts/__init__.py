"""How static hosts serve a folder. `hosting.py` chooses among them."""

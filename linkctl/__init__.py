"""Find the accounts that belong to the same person across networks.

Each command is a function here. __init__.pyi lists them; they load on first use, which keeps `linkctl --help` quick.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

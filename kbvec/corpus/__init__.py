"""From text to token ids on disk, and on to a vocabulary and co-occurrence counts.

Numba is slow to import, so each name of `__init__.pyi` loads its module on first use.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

"""Teach word vectors what a knowledge base knows, and see what changed.

`__init__.pyi` lists the names. Each loads its module on first use, so `import kbvec` is instant.
"""

import lazy_loader

__version__ = "0.2.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

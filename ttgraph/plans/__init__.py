"""What a request means, as a typed plan, and the SQL that it compiles to."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

"""Runs the queries of one report or answer: checked, in the time zone, and in few scans."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

"""One file for each kind of column. Every file here is loaded, so adding one adds a kind."""

import importlib
import pkgutil

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")

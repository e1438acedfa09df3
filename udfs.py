"""The NB_* worksheet functions. In xlwings, set UDF Modules to `udfs`."""

from xlnb.excel.classic import *  # noqa: F403

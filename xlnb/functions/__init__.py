"""The NB_* worksheet functions, independent of any host."""

from xlnb.functions import assessing, inspecting, predicting, training  # noqa: F401
from xlnb.functions.declare import FUNCTIONS

__all__ = ["FUNCTIONS"]

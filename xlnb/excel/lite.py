"""The UDFs for xlwings Lite, whose raw values are JavaScript objects that xlwings must convert."""

from xlnb.excel import define_udfs

define_udfs(globals(), arguments={"ndim": 2, "err_to_str": True}, result={})

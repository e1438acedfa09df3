"""The UDFs for xlwings on Windows."""

from xlnb.excel import define_udfs

# xlnb reads COM's values itself, errors and dates included, far faster than cell by cell.
define_udfs(globals(), arguments={"convert": "raw"}, result={"convert": "raw"})

"""Getting the functions into Excel: the Windows add-in, macro workbooks and xlwings Lite."""

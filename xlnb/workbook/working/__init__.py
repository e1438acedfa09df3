"""A model laid out in plain formulas that Excel 2016, LibreOffice and Google Sheets all have."""

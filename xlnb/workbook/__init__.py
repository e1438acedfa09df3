"""Workbook files: their parts, recalculation, styled sheets, and the add-ins."""

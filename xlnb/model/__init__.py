"""The classifier: counting, scoring and the model table. It needs pandas and numpy alone."""

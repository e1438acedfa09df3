"""The template workbooks, and exercises for a class."""

"""Sorted terms, such as norms and expectations, and the setting that gives each symbol its role."""

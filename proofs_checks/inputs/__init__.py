"""Read what users hand over: files, claims files, Python derivations and installed papers."""

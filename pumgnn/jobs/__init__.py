"""Background work in worker processes, for the app and for sweeps."""

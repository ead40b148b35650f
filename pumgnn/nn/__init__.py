"""The networks: torch_geometric's layers, run through fast sparse products."""

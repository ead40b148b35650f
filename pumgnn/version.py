VERSION = "0.1.0"

# Raise this whenever a change moves any run's numbers: results of two recipes are never mixed.
RECIPE = 1

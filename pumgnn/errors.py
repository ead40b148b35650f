class PumgnnError(ValueError):
    """Bad input. The message names the cause and is fit to show to a user as it is."""

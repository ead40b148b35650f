"""Each method as a ``Learner``. ``pumgnn.catalogue`` names them and ``table`` builds them."""

"""The laws that a proof may add to a lowered claim, and the reasons that it must give for them."""

"""Values that build expressions when traced code computes with them."""

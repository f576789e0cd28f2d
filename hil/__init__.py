"""The hardware-in-the-loop rig. It shares no code with the product, so the two cannot share a mistake."""

"""What carries bytes and pin levels between the emulators and the controller."""

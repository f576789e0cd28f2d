"""RFID readers, which list the chips on one antenna at a time."""

"""Devices that speak their makers' protocols, written apart from the product's codecs."""

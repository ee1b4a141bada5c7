"""Readers of the formats that only the multilingual recipe needs."""

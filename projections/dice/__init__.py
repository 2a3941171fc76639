"""Answering for the dice: keys, proofs, audits and luck."""

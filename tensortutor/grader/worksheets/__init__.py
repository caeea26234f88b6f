"""Problems answered by hand: typed numbers are the evidence.

`messages`, `answers` and `numerals` import no torch, so that the web process can use them.
"""

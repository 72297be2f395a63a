"""A library for trick-taking games: dealing, passing, bidding, play, lanes and sampling deals.

A trick game subclasses the classes here, and overrides what is particular to it.
"""

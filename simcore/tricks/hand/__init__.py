"""The course of a hand: dealing and passing, bidding, card play, and the steps that join them."""

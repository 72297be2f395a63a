"""The study behind a guide, and the habits that other studies report too."""

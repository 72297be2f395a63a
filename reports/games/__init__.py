"""Games as text: recorded ones, and the table as a person at it sees it."""

"""How much a browser may ask of the app."""

REQUEST_BYTES, UPLOAD_BYTES = 100_000, 5_000_000
RULE_SETS, UNFINISHED_GAMES, FINISHED_GAMES_LISTED = 200, 40, 10
VARIANTS, STUDY_GAMES, STUDY_SECONDS = 8, 200_000, 900
STUDIES_IN_LINE, STUDIES_KEPT = 4, 30
PREPARATIONS = 5  # games that are being compiled, and rules that the players are adapting to
QUESTIONS = 3  # hints, advice and reviews that are being worked out at once
PAGES_KEPT = 60  # of advice and reviews

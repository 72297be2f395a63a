"""The largest input that is accepted. Each is far above real use, and nothing overflows below."""

RULE_FILE_CHARACTERS = 100_000
RECORD_LINE_CHARACTERS = 5_000_000
BOT_ANSWER_BYTES = 10_000
NESTING = 20
VARIANTS = 200
TOURNAMENT_STRATEGIES = 32
PARAMETERS = 200
THREADS = 256
GAMES = 10**12
SEED = 2**64 - 1

"""A slow, plain referee for the rummy, written from the rules' text."""

from collections import Counter
from itertools import combinations

from tests.referee import RANKS, require


def is_wild(card):
    return card[0] == "2" or card in ("LJ", "BJ")


class Hand:
    """One hand in progress, with every card as its name."""

    def __init__(self, dealer, deal, stock):
        self.held, self.sets = [list(cards) for cards in deal], [{} for _ in deal]
        self.pile, self.stock = stock[:1], stock[1:]
        self.seat, self.has_drawn, self.is_over = (dealer + 1) % len(deal), False, False
        self.turns, self.piles_taken = 0, []

    def legal(self):
        """Return every legal move as its verb, its sorted cards, and the rank of its set."""
        held, own = sorted(self.held[self.seat]), self.sets[self.seat]
        if not self.has_drawn:
            rank = None if is_wild(self.pile[-1]) else self.pile[-1][0]
            pairs = combinations([card for card in held if card[0] == rank], 2)
            return {("draw", (), None), *(("take", pair, rank) for pair in pairs)}
        moves = {("discard", (card,), None) for card in held}
        for rank in RANKS:
            fitting = [card for card in held if card[0] == rank or (is_wild(card) and rank != "2")]
            if rank in own:
                moves |= {("add", (card,), rank) for card in fitting}
            else:
                sets = (
                    cards for cards in combinations(fitting, 3) if rank in [c[0] for c in cards]
                )
                moves |= {("lay", cards, rank) for cards in sets}
        return moves

    def parse(self, text):
        verb, *cards = text.split()
        if verb == "add" and is_wild(cards[0]):
            return verb, (cards[0],), cards[1]
        rank = next((card[0] for card in cards if not is_wild(card)), "2")
        return verb, tuple(sorted(cards)), None if verb in ("draw", "discard") else rank

    def make(self, text):
        require(not self.is_over, "a move after the end")
        require(self.parse(text) in self.legal(), f"{text} is not legal")
        (verb, cards, rank), held = self.parse(text), self.held[self.seat]
        for card in cards:
            held.remove(card)
        if rank:
            self.sets[self.seat].setdefault(rank, []).extend(cards)
        if verb == "draw":
            held.append(self.stock.pop(0))
        if verb == "take":
            self.piles_taken.append(len(self.pile))
            self.sets[self.seat][rank].append(self.pile.pop())
            held += self.pile
            self.pile = []
        self.turns += not self.has_drawn
        self.has_drawn, self.is_over = verb != "discard", not held
        if verb == "discard":
            self.pile.append(cards[0])
            self.seat = (self.seat + 1) % len(self.held)
            self.is_over |= not self.stock


class Referee:
    def __init__(self, rules, events=None):
        self.rules, self.events = rules, Counter() if events is None else events
        self.players = rules["players"]
        self.totals = [0] * self.players

    def judge(self, record):
        winners, first_dealer = None, record["hands"][0]["dealer"]
        for number, hand in enumerate(record["hands"]):
            require(winners is None, "a hand after the end")
            require(hand["dealer"] == (first_dealer + number) % self.players, "the wrong dealer")
            self.judge_hand(hand)
            winners = self.winners(number + 1)
        require(record["totals"] == self.totals, "wrong totals")
        require(record["winners"] == winners, "wrong winners")

    def judge_hand(self, recorded):
        deck = [rank + suit for rank in RANKS for suit in "CDHS"] + ["LJ", "BJ"] * self.rules[
            "jokers"
        ]
        deal, stock = recorded["deal"], recorded["stock"]
        require(list(map(len, deal)) == [self.rules["hand_size"]] * self.players, "a wrong size")
        require(Counter(sum(deal, stock)) == Counter(deck * 2), "not the two decks")
        hand = Hand(recorded["dealer"], deal, stock)
        for text in recorded["moves"]:
            hand.make(text)
        require(hand.is_over, "the hand is not over")
        scores = list(map(self.score, hand.sets, hand.held))
        require(recorded["scores"] == scores, f"scores {recorded['scores']} should be {scores}")
        self.totals = [total + score for total, score in zip(self.totals, scores, strict=True)]
        self.events["turns"] += hand.turns
        self.events["takes"] += len(hand.piles_taken)
        self.events["cards_taken"] += sum(hand.piles_taken)
        self.events["stock_outs"] += all(hand.held)
        self.events["queen_hands"] += any("QS" in held for held in hand.held)

    def worth(self, cards):
        points = self.rules["points"]
        return sum(points[card] if card in points else points[card[0]] for card in cards)

    def score(self, sets, held):
        laid = 0
        for rank, cards in sets.items():
            is_natural = self.rules["naturals"] and [card[0] for card in cards] == [rank] * 8
            laid += self.worth(cards) * (2 if is_natural else 1)
            self.events["natural_sets"] += is_natural
        if held:
            return laid - self.worth(held)
        wild = [card for rank, cards in sets.items() for card in cards if card[0] != rank]
        if self.rules["naturals"] and not wild:
            laid *= 2
            self.events["natural_outs"] += 1
        return laid + self.rules["going_out"]

    def winners(self, hands):
        best, target = max(self.totals), self.rules["target"]
        leaders = [seat for seat, total in enumerate(self.totals) if total == best]
        is_settled = len(leaders) == 1 or self.rules["tie"] == "share"
        is_over = target != "none" and best >= target and is_settled
        return leaders if is_over or hands == self.rules["max_hands"] else None

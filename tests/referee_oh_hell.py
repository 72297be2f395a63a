"""A slow, plain referee for Oh Hell, written from the rules' text."""

from collections import Counter

from tests.referee import RANKS, is_on, require

DECK = {rank + suit for suit in "CDHS" for rank in RANKS}


class Referee:
    def __init__(self, rules, events=None):
        self.rules, self.events = rules, Counter() if events is None else events
        self.players = rules["players"]
        self.totals = [0] * self.players

    def sizes(self):
        if self.rules["sizes"] != "none":
            return self.rules["sizes"]
        most = self.rules["most_cards"]
        spare = self.rules["trumps"] == "turned" and self.rules["full_deal"] == "lower"
        while most * self.players + spare > 52 * self.rules["decks"]:
            most -= 1
        return {
            "down_up": [*range(most, 1, -1), *range(1, most + 1)],
            "up_down": [*range(1, most), *range(most, 0, -1)],
            "down": [*range(most, 0, -1)],
            "up": [*range(1, most + 1)],
            "same": [most],
        }[self.rules["sequence"]]

    def judge(self, record, first_place=0):
        winners, first_dealer = None, record["hands"][0]["dealer"]
        for number, hand in enumerate(record["hands"]):
            require(winners is None, "a hand after the end")
            require(hand["dealer"] == (first_dealer + number) % self.players, "the wrong dealer")
            self.judge_hand(hand, first_place + number)
            winners = self.winners(number + 1)
        require(record["totals"] == self.totals, "wrong totals")
        require(record["winners"] == winners, "wrong winners")

    def judge_hand(self, hand, place):
        size = self.sizes()[place % len(self.sizes())]
        require([len(cards) for cards in hand["deal"]] == [size] * self.players, "a wrong size")
        trumps = self.trumps(hand, place)
        bids = hand["bids"]
        require(all(bid in range(size + 1) for bid in bids), "a bid out of range")
        is_restricted = self.rules["uneven_bids"] and self.rules["bidding"] == "in_turn"
        if is_restricted and size >= self.rules["uneven_from"]:
            require(sum(bids) != size, "the bids add up to the tricks")
            self.events["limited_bids"] += sum(bids) - bids[hand["dealer"]] <= size
        self.events["overbid_hands"] += sum(bids) > size
        scores = list(map(self.score, bids, self.play(hand, trumps)))
        require(hand["scores"] == scores, f"scores {hand['scores']} should be {scores}")
        self.totals = [total + score for total, score in zip(self.totals, scores, strict=True)]

    def trumps(self, hand, place):
        rules, seen = self.rules, [card for cards in hand["deal"] for card in cards]
        is_full = len(seen) == 52 * rules["decks"]
        if rules["trumps"] == "turned" and not is_full:
            seen, trumps = [*seen, hand["turned"]], hand["turned"][1]
        elif rules["trumps"] == "turned" and rules["full_deal"] == "dealers_card":
            require(hand["turned"] in hand["deal"][hand["dealer"]], "not the dealer's card")
            trumps = hand["turned"][1]
        else:
            cycle = rules["trump_cycle"] if rules["trumps"] == "rotate" else [rules["trumps"]]
            suit = cycle[place % len(cycle)]
            trumps = "none" if suit in ("none", "turned") else suit[0].upper()
            require(hand["trumps"] == trumps and "turned" not in hand, "wrong trumps")
        require(Counter(seen) <= Counter([*DECK] * rules["decks"]), "not the deck")
        return trumps

    def play(self, hand, trumps):
        held, tricks = [list(cards) for cards in hand["deal"]], [0] * self.players
        require(len(hand["plays"]) == sum(map(len, held)), "the wrong number of plays")
        leader = (hand["dealer"] + (self.rules["opening_lead"] != "dealer")) % self.players
        waiting = 0
        for start in range(0, len(hand["plays"]), self.players):
            trick = hand["plays"][start : start + self.players]
            for turn, card in enumerate(trick):
                cards = held[(leader + turn) % self.players]
                following = [each for each in cards if each[1] == trick[0][1]]
                require(card in (following or cards), f"{card} is illegal")
                cards.remove(card)
            turn, waiting = self.winning_turn(trick, trumps), waiting + 1
            if turn is not None or not held[0]:
                leader = (leader + (turn or 0)) % self.players
                tricks[leader], waiting = tricks[leader] + waiting, 0
        return tricks

    def winning_turn(self, trick, trumps):
        """None if identical cards have cancelled every card that could win."""
        identical = self.rules["identical"]
        powers = {
            turn: (card[1] == trumps, RANKS.index(card[0]), turn if identical == "last" else -turn)
            for turn, card in enumerate(trick)
            if card[1] in (trumps, trick[0][1])
            and (identical != "cancel" or trick.count(card) == 1)
        }
        return max(powers, key=powers.get, default=None)

    def score(self, bid, tricks):
        rules, worth, off = self.rules, self.rules["trick_points"], abs(bid - tricks)
        self.events["bids_made"] += not off
        if not off:
            if bid == 0 and rules["zero_bonus"] != "none":
                return rules["zero_bonus"]
            return rules["exact_bonus"] + worth * (bid**2 if rules["made"] == "squared" else bid)
        if rules["missed"] == "tricks":
            return worth * tricks
        sizes = {"difference": off, "squared": off**2, "triangular": sum(range(off + 1))}
        size = (sizes | {"bid": bid, "zero": 0})[rules["missed"]]
        return -size * (worth if rules["missed_points"] == "auto" else rules["missed_points"])

    def winners(self, hands_played):
        rules = self.rules
        leaders = [seat for seat, total in enumerate(self.totals) if total == max(self.totals)]
        if is_on(rules["target"]):
            is_over = max(self.totals) >= rules["target"]
        else:
            has_an_end = rules["sizes"] != "none" or rules["sequence"] != "same"
            is_over = has_an_end and hands_played >= len(self.sizes())
        is_over &= len(leaders) == 1 or rules["tie"] == "share"
        if not is_over and hands_played < rules["max_hands"]:
            return None
        self.events["capped"] += not is_over and is_on(rules["target"])
        self.events["ties"] += len(leaders) > 1
        return leaders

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
        most = self.rules["most_cards"]
        while most * self.players + (self.rules["trumps"] == "turned") > 52:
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
        seen = [card for cards in hand["deal"] for card in cards]
        if self.rules["trumps"] == "turned":
            seen, trumps = [*seen, hand["turned"]], hand["turned"][1]
        else:
            fixed = {"spades": "S", "none": "none"}
            trumps = fixed.get(self.rules["trumps"], ["S", "H", "D", "C", "none"][place % 5])
            require(hand["trumps"] == trumps and "turned" not in hand, "wrong trumps")
        require(len(set(seen)) == len(seen) and set(seen) <= DECK, "not the deck")
        bids = hand["bids"]
        require(all(bid in range(size + 1) for bid in bids), "a bid out of range")
        if self.rules["uneven_bids"]:
            require(sum(bids) != size, "the bids add up to the tricks")
            self.events["limited_bids"] += sum(bids) - bids[hand["dealer"]] <= size
        self.events["overbid_hands"] += sum(bids) > size
        scores = list(map(self.score, bids, self.play(hand, trumps)))
        require(hand["scores"] == scores, f"scores {hand['scores']} should be {scores}")
        self.totals = [total + score for total, score in zip(self.totals, scores, strict=True)]

    def play(self, hand, trumps):
        held, tricks = [list(cards) for cards in hand["deal"]], [0] * self.players
        require(len(hand["plays"]) == sum(map(len, held)), "the wrong number of plays")
        leader = (hand["dealer"] + 1) % self.players
        for start in range(0, len(hand["plays"]), self.players):
            trick = hand["plays"][start : start + self.players]
            led = trick[0][1]
            for turn, card in enumerate(trick):
                cards = held[(leader + turn) % self.players]
                following = [each for each in cards if each[1] == led]
                require(card in (following or cards), f"{card} is illegal")
                cards.remove(card)
            powers = [(card[1] == trumps, card[1] == led, RANKS.index(card[0])) for card in trick]
            leader = (leader + powers.index(max(powers))) % self.players
            tricks[leader] += 1
        return tricks

    def score(self, bid, tricks):
        worth = self.rules["trick_points"]
        self.events["bids_made"] += bid == tricks
        if bid == tricks:
            return self.rules["exact_bonus"] + worth * tricks
        missed = {"tricks": tricks, "zero": 0, "difference": -abs(bid - tricks)}
        return worth * missed[self.rules["missed"]]

    def winners(self, hands_played):
        rules = self.rules
        leaders = [seat for seat, total in enumerate(self.totals) if total == max(self.totals)]
        if is_on(rules["target"]):
            is_over = max(self.totals) >= rules["target"]
        else:
            is_over = rules["sequence"] != "same" and hands_played >= len(self.sizes())
        is_over &= len(leaders) == 1 or rules["tie"] == "share"
        if not is_over and hands_played < rules["max_hands"]:
            return None
        self.events["capped"] += not is_over and is_on(rules["target"])
        self.events["ties"] += len(leaders) > 1
        return leaders

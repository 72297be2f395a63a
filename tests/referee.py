"""A slow, plain referee, written from the rules' text. It shares no code with the engine."""

import importlib
import itertools
from collections import Counter

RANKS = "23456789TJQKA"


class FoulError(Exception):
    pass


def require(condition, what):
    if not condition:
        raise FoulError(what)


def is_on(value):
    return value != "none"


class Referee:
    """Judges one game. `events` counts what happened, under the names of a result's counts."""

    def __init__(self, rules, events=None):
        self.rules, self.events = rules, Counter() if events is None else events
        self.players = rules["players"]
        self.sides = self.players // rules["team_size"]
        self.is_spades = rules["game"] == "spades"
        self.totals, self.bags, self.sets = ([0] * self.sides for _ in range(3))
        self.outright = None  # the side that has won at once

    def suit(self, card):
        is_trump = card in ("LJ", "BJ") or (card == "2D" and self.rules.get("diamond_deuce"))
        return "S" if is_trump else card[1]

    def judge(self, record, first_pass=0):
        winners, dealer = None, record["hands"][0]["dealer"]
        for number, hand in enumerate(record["hands"]):
            require(winners is None, "a hand after the end")
            require(hand["dealer"] == dealer, "the wrong dealer")
            last_winner = self.judge_hand(hand, number, first_pass)
            winners = self.winners(number + 1)
            dealer = (
                last_winner
                if self.rules["next_dealer"] == "last_trick"
                else (dealer + 1) % self.players
            )
        require(record["totals"] == self.totals, "wrong totals")
        require(record["winners"] == winners, "wrong winners")

    def judge_hand(self, hand, number, first_pass):
        held = [list(cards) for cards in hand["deal"]]
        self.check_deal(hand)
        is_unbid = number == 0 and self.rules.get("first_hand_bids_itself")
        if is_unbid:
            require("bids" not in hand and "passes" not in hand, "a bid in the first hand")
        elif self.is_spades:
            require("bids" in hand, "no bids")
            self.check_bids(hand)
            self.check_uneven(hand)
            self.exchange(hand, held)
        else:
            self.pass_cards(hand, held, number + first_pass)
        taken, tricks, last_winner = self.play(hand, held)
        if self.is_spades:
            scores = self.score_spades(None if is_unbid else hand["bids"], tricks)
        else:
            scores = self.score_hearts(taken, tricks)
        require(hand["scores"] == scores, f"scores {hand['scores']} should be {scores}")
        self.totals = [self.moved(t, score) for t, score in zip(self.totals, scores, strict=True)]
        return last_winner

    def moved(self, total, score):
        resets = {int(start): end for start, end in self.rules.get("resets", {}).items()}
        if is_on(self.rules.get("exact_reset", "none")):
            resets = {self.rules["target"]: self.rules["exact_reset"]}
        if score and total + score in resets:
            self.events["resets"] += 1
            return resets[total + score]
        return total + score

    def from_dealers_left(self, dealer):
        return [(dealer + 1 + turn) % self.players for turn in range(self.players)]

    def seats_of(self, side):
        return [seat for seat in range(self.players) if seat % self.sides == side]

    def deck(self):
        cards = [rank + letter for letter in "CDHS" for rank in RANKS]
        cards = (cards + ["LJ", "BJ"] * self.rules.get("jokers", False)) * self.rules["decks"]
        if self.rules["remove"] == "auto":
            for card in ("2H" if self.rules.get("diamond_deuce") else "2D", "2C", "3D", "3C"):
                if len(cards) % self.players and not is_on(self.rules.get("kitty", "none")):
                    cards.remove(card)
            return cards
        return list((Counter(cards) - Counter(self.rules["remove"])).elements())

    def removed(self):
        return {rank + letter for letter in "CDHS" for rank in RANKS} - set(self.deck())

    def check_deal(self, hand):
        dealt = Counter(card for cards in hand["deal"] for card in cards)
        require(len({len(cards) for cards in hand["deal"]}) == 1, "an uneven deal")
        if self.rules.get("deal", "all") == "all":
            kitty = hand.get("kitty", [])
            require(dealt + Counter(kitty) == Counter(self.deck()), "not the deck")
            require(len(kitty) == len(self.deck()) % self.players, "a wrong kitty")
        else:
            require(dealt.total() == 26 and not dealt - Counter(self.deck()), "not a draw")
        misdeal = self.rules.get("misdeal")
        for cards in hand["deal"]:
            has_spade = any(self.suit(card) == "S" for card in cards)
            require(has_spade or misdeal not in ("no_spades", "either"), "a misdeal")
            has_face = any(card[0] in "JQKA" for card in cards)
            require(has_face or misdeal not in ("no_faces", "either"), "a misdeal")
        for cards, shown in zip(
            hand["deal"], hand.get("face_up", [[]] * self.players), strict=True
        ):
            copies = sum(cards.count(card) for card in shown)
            require(len(shown) <= self.rules["face_up"] <= copies, "wrong face-up cards")

    def move(self, held, giver, cards, count):
        require(len(cards) == count and not Counter(cards) - Counter(held[giver]), "a wrong pass")
        for card in cards:
            held[giver].remove(card)

    def pass_cards(self, hand, held, number):
        cycle = [
            way for way in self.rules["pass_cycle"] if way != "across" or self.players % 2 == 0
        ]
        way = cycle[number % len(cycle)] if self.rules["pass_cards"] else "none"
        require(hand["pass"] == way and ("passes" in hand) == is_on(way), "the wrong direction")
        if not is_on(way):
            return
        count = self.players - 1 if way == "scatter" else self.rules["pass_cards"]
        for seat, cards in enumerate(hand["passes"]):
            free = [card for card in held[seat] if card not in self.rules["no_pass"]]
            require(len(free) < count or set(cards) <= set(free), "a card that may not be passed")
            self.events["limited_passes"] += count <= len(free) < len(held[seat])
            self.move(held, seat, cards, count)
        for seat, cards in enumerate(hand["passes"]):
            if way == "mixer":
                require(len(hand["received"][seat]) == count, "an uneven mix")
                held[seat] += hand["received"][seat]
            for place, card in enumerate(cards if way != "mixer" else ()):
                steps = {"left": 1, "right": -1, "across": self.players // 2, "scatter": place + 1}
                held[(seat + steps[way]) % self.players].append(card)
        if way == "mixer":
            got, given = (sorted(itertools.chain(*hand[key])) for key in ("received", "passes"))
            require(got == given, "a bad mix")

    def tricks_bid(self, bid):
        return {"nil": 0, "blind_nil": 0, "blind_six": self.rules["blind_tricks"]}.get(bid, bid)

    def check_uneven(self, hand):
        """The last bidder may even the bids only if it could bid nothing else."""
        rules, bids, tricks = self.rules, hand["bids"], len(hand["deal"][0])
        if not rules["uneven_bids"] or sum(map(self.tricks_bid, bids)) != tricks:
            return
        silent = {seat % self.sides for seat, bid in enumerate(bids) if bid == "blind_six"}
        bidders = [
            seat
            for seat in self.from_dealers_left(hand["dealer"])
            if bids[seat] != "blind_nil" and seat % self.sides not in silent
        ]
        for last in bidders[-1:]:
            for other in {"nil", *range(tricks + 1)}:
                if self.tricks_bid(other) != self.tricks_bid(bids[last]):
                    changed = hand | {"bids": [*bids[:last], other, *bids[last + 1 :]]}
                    try:
                        self.check_bids(changed)
                    except FoulError:
                        continue
                    raise FoulError("the bids add up to the tricks")

    def check_bids(self, hand):
        rules, tricks = self.rules, len(hand["deal"][0])
        for side in range(self.sides):
            order = [
                seat for seat in self.from_dealers_left(hand["dealer"]) if seat % self.sides == side
            ]
            bids = [hand["bids"][seat] for seat in order]
            may_be_blind = rules["bid_rule"] == "free" and rules["deal"] == "all"
            may_be_blind &= max(self.totals) - self.totals[side] >= rules["blind_deficit"]
            if "blind_six" in bids:
                require(may_be_blind and is_on(rules["blind_six"]), "blind six is not offered")
                require(bids == ["blind_six"] + [0] * (len(bids) - 1), "a bid beside blind six")
            elif rules["bidding"] == "team":
                least = max(rules["min_bid"], rules["min_team_bid"])
                require(
                    not any(bids[:-1]) and bids[-1] in range(least, tricks + 1), "a wrong team bid"
                )
            else:
                require(
                    "blind_nil" not in bids or (may_be_blind and is_on(rules["blind_nil"])),
                    "no blind nil",
                )
                require("nil" not in bids or is_on(rules["nil"]), "nil is not offered")
                self.check_single_bids(bids, [hand["deal"][seat] for seat in order], tricks)

    def check_single_bids(self, bids, hands, tricks):
        rule = self.rules["bid_rule"]
        if rule in ("mirror", "whiz"):
            for bid, cards in zip(bids, hands, strict=True):
                spades = sum(self.suit(card) == "S" for card in cards)
                require(
                    bid == (spades or "nil") or (rule == "whiz" and bid == "nil"),
                    f"not a {rule} bid",
                )
            return
        numbers = [bid for bid in bids if isinstance(bid, int)]
        require(
            all(self.rules["min_bid"] <= bid <= tricks for bid in numbers), "a bid out of range"
        )
        require(rule != "suicide" or bids.count("nil") == 1, "not one nil")
        if set(bids) != {"blind_nil"}:
            require(sum(numbers) >= self.rules["min_team_bid"], "under the team's minimum")

    def exchange(self, hand, held):
        passes, bids = dict(enumerate(hand.get("passes", ()))), hand["bids"]
        for seat in range(self.players if self.rules["team_size"] == 2 else 0):
            partner, count = (seat + self.sides) % self.players, 0
            if bids[seat] == "blind_nil" and bids[partner] != "blind_nil":
                count = self.rules["blind_exchange"]
            if bids[seat] == "nil" and isinstance(bids[partner], int):
                count = self.rules["nil_exchange"]
            for giver, taker in ((seat, partner), (partner, seat)) if count else ():
                cards = passes.pop(giver, [])
                self.move(held, giver, cards, count)
                held[taker] += cards
        require(not any(passes.values()), "a pass that is not due")

    def value(self, card):
        points = self.rules.get("points", {})
        return points.get(card, points.get(self.suit(card), 0))

    def power(self, card):
        top = ["2S"] * self.rules.get("high_deuce", False)
        top += ["2D"] * self.rules.get("diamond_deuce", False) + ["LJ", "BJ"]
        return 20 + top.index(card) if card in top else RANKS.index(card[0])

    def opening_leader(self, dealer, held):
        if self.rules["opening_lead"] == "dealer":
            return dealer
        order = self.from_dealers_left(dealer)
        if self.rules["opening_lead"] != "left_of_dealer":
            for rank in RANKS:
                for seat in order:
                    if rank + "C" in held[seat]:
                        return seat
        return order[0]

    def legal(self, hand, trick, earlier):
        rules, cards = self.rules, list(hand)

        def keep(test):
            cards[:] = [card for card in cards if test(card)] or cards

        if trick:
            keep(lambda card: self.suit(card) == self.suit(trick[0]))
        elif not earlier and rules["opening_lead"].endswith("club"):
            keep(lambda card: self.suit(card) == "C")
            if rules["opening_lead"] == "lowest_club" and self.suit(cards[0]) == "C":
                cards[:] = [min(cards, key=self.power)]
        if not earlier and not rules.get("first_trick_points", True):
            keep(lambda card: self.value(card) <= 0)
        if not trick and not self.is_broken(earlier):
            if rules.get("lead_hearts_instead_of_queen") and all(
                self.value(card) > 0 for card in hand
            ):
                return cards
            keep(lambda card: not self.is_locked(card))

        def takes(card):
            return self.winning_place([*trick, card]) == len(trick)

        def follows(card):
            return self.suit(card) == self.suit(trick[0])

        for key, event, test in (
            ("must_beat", "forced_beats", lambda card: follows(card) and takes(card)),
            ("must_trump", "forced_trumps", lambda card: not follows(card) and takes(card)),
            ("queen_at_once", "forced_queens", lambda card: card == "QS" and not takes(card)),
        ):
            if trick and rules.get(key):
                before = len(cards)
                keep(test)
                self.events[event] += len(cards) < before
        return cards

    def is_locked(self, card):
        kinds = {
            "points": self.value(card) > 0,
            "hearts": self.suit(card) == "H",
            "spades": self.suit(card) == "S",
        }
        return kinds.get(self.rules["locked_leads"], False)

    def is_broken(self, earlier):
        if self.is_spades:
            return any(self.suit(card) == "S" for card in earlier)
        return any(
            self.suit(card) == "H" or (self.rules["queen_breaks"] and self.value(card) > 0)
            for card in earlier
        )

    def winning_place(self, trick):
        places = list(range(len(trick)))
        if self.rules["identical"] == "cancel":
            places = [place for place in places if trick.count(trick[place]) == 1]
        elif self.rules["identical"] == "last":
            places.reverse()
        trumps = [place for place in places if self.is_spades and self.suit(trick[place]) == "S"]
        rivals = trumps or [
            place for place in places if self.suit(trick[place]) == self.suit(trick[0])
        ]
        return max(rivals, key=lambda place: self.power(trick[place]), default=None)

    def play(self, hand, held):
        plays, players = hand["plays"], self.players
        require(len(plays) == sum(map(len, held)), "the wrong number of plays")
        leader, pile = self.opening_leader(hand["dealer"], held), []
        taken, tricks = [[] for _ in range(players)], [0] * players
        kitty = hand.get("kitty", [])
        if kitty:
            self.events["kitty_points"] += sum(map(self.value, kitty))
        for start in range(0, len(plays), players):
            trick = plays[start : start + players]
            for turn, card in enumerate(trick):
                cards = held[(leader + turn) % players]
                require(
                    card in self.legal(cards, trick[:turn], plays[:start]), f"{card} is illegal"
                )
                cards.remove(card)
            pile += trick
            place = self.winning_place(trick)
            self.events["held_over"] += place is None
            if place is None and start + players < len(plays):
                continue
            winner = (leader + (place or 0)) % players
            taken[winner] += pile
            tricks[winner] += len(pile) // players
            has_points = any(self.value(card) > 0 for card in pile)
            if (
                self.rules.get("kitty") == "first_trick"
                or has_points
                or start + players == len(plays)
            ):
                taken[winner] += kitty
                kitty = []
            pile = []
            leader = (leader + 1) % players if self.rules["next_lead"] == "rotate" else winner
        return taken, tricks, winner

    def score_hearts(self, taken, tricks):
        rules, sides = self.rules, range(self.sides)
        cards = [[card for seat in self.seats_of(side) for card in taken[seat]] for side in sides]
        won = [sum(tricks[seat] for seat in self.seats_of(side)) for side in sides]
        scores = [sum(max(self.value(card), 0) for card in cards[side]) for side in sides]
        takers = [side for side in sides if scores[side]]
        is_moon = len(takers) == 1 and is_on(rules["moon"])
        if is_moon and any(
            set(rules["moon_needs"]) & set(cards[s]) for s in sides if s != takers[0]
        ):
            is_moon = False
            self.events["spoiled_moons"] += 1
        if is_moon:
            scores = self.moon_scores(takers[0], scores[takers[0]], won[takers[0]] == sum(tricks))
        for side in sides:
            scores[side] += sum(min(self.value(card), 0) for card in cards[side])
            if not won[side] and not is_moon and rules["no_tricks_bonus"]:
                scores[side] -= rules["no_tricks_bonus"]
                self.events["no_tricks_bonuses"] += 1
            if rules["doubler"] in cards[side]:
                self.events["doublings"] += scores[side] != 0
                scores[side] *= 2
        return scores

    def moon_scores(self, shooter, value, took_every_trick):
        rules = self.rules
        self.events["moons"] += 1
        value = value if rules["moon_points"] == "auto" else rules["moon_points"]
        self.outright = shooter if rules["moon"] == "win" else None
        if rules["sun"] and took_every_trick:
            value *= 2
            self.events["suns"] += 1
        added = [0 if side == shooter else value for side in range(self.sides)]
        after = [total + score for total, score in zip(self.totals, added, strict=True)]
        ends = is_on(rules["target"]) and max(after) >= rules["target"]
        leads_alone = all(
            after[shooter] < total for side, total in enumerate(after) if side != shooter
        )
        if rules["moon"] in ("add", "win") or (
            rules["moon"] == "choose" and (leads_alone or not ends)
        ):
            return added
        return [score - value for score in added]

    def score_spades(self, bids, tricks):
        scores, boston = [], self.rules["boston"]
        self.events["unbid_hands"] += not bids
        for side in range(self.sides):
            seats = self.seats_of(side)
            won = sum(tricks[seat] for seat in seats)
            score = (
                self.score_side(side, [(bids[s], tricks[s]) for s in seats]) if bids else 10 * won
            )
            if is_on(boston) and won == sum(tricks):
                self.events["bostons"] += 1
                self.outright = side if boston == "win" else None
                score += 0 if boston == "win" else boston
            scores.append(score)
        return scores

    def score_side(self, side, results):
        rules, score, bags, taken, contract = self.rules, 0, 0, 0, 0
        for bid, tricks in results:
            if bid in ("nil", "blind_nil"):
                score += -rules[bid] if tricks else rules[bid]
                self.events[f"{bid}s_bid"] += 1
                self.events[f"{bid}s_made"] += not tricks
                bags += tricks * (rules["failed_nil_tricks"] == "bags")
                taken += tricks * (rules["failed_nil_tricks"] == "contract")
            else:
                contract += self.tricks_bid(bid)
                taken += tricks
        limit = rules["overtrick_limit"]
        overshot = is_on(limit) and contract > 0 and taken - contract > limit
        made = taken >= contract and not overshot
        self.events["sets"] += not made
        self.events["overtrick_sets"] += overshot
        self.sets[side] += not made
        if overshot:
            score, taken = score - 10 * contract, 0
        elif any(bid == "blind_six" for bid, _ in results):
            score += rules["blind_six"] if made else -rules["blind_six"]
        elif rules["ten_for_200"] and contract >= 10:
            score += 200 if made else -200
        elif made:
            score += 10 * contract
        else:
            score -= (
                10 * {"bid": contract, "short": contract - taken, "zero": 0}[rules["set_penalty"]]
            )
        bags += max(taken - contract, 0)
        self.events["bags"] += bags
        self.bags[side] += bags
        while is_on(rules["bag_limit"]) and self.bags[side] >= rules["bag_limit"]:
            self.bags[side] -= rules["bag_limit"]
            score -= rules["bag_penalty"]
            self.events["bag_penalties"] += 1
        return score + bags * rules["bag_points"]

    def winners(self, hands_played):
        rules, floor = self.rules, self.rules.get("floor", "none")
        limit, sides = rules.get("set_limit", "none"), range(self.sides)
        out = [side for side in sides if is_on(limit) and self.sets[side] >= limit]
        sides = [side for side in sides if side not in out] or sides
        self.events["set_limit_endings"] += bool(out) and self.outright is None
        sides = sides if self.outright is None else [self.outright]
        best = (max if self.is_spades else min)(self.totals[side] for side in sides)
        leaders = [side for side in sides if self.totals[side] == best]
        is_over = is_on(rules["target"]) and max(self.totals) >= rules["target"]
        is_over |= is_on(floor) and min(self.totals) <= floor
        is_over &= len(leaders) == 1 or rules["tie"] == "share"
        is_over |= bool(out) or self.outright is not None
        if not is_over and hands_played < rules["max_hands"]:
            return None
        self.events["capped"] += not is_over and is_on(rules["target"])
        self.events["ties"] += len(leaders) > 1
        return leaders


def referee_for(rules, events=None):
    """A game with a referee of its own has it in `referee_<game>.py`."""
    if rules["game"] in ("hearts", "spades"):
        return Referee(rules, events)
    return importlib.import_module(f"tests.referee_{rules['game']}").Referee(rules, events)

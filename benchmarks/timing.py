"""Timing two contenders side by side, and printing Markdown tables."""

import time

# A turn this long is steady enough to need no second.
_LONG_TURN = 20


def seconds(*contenders, budget=0.5):
    """The best time of each. They take turns until the budget is spent, at least twice if quick."""
    best = [float("inf")] * len(contenders)
    end, turns = time.perf_counter() + budget, 0
    while not turns or (turns < 2 and sum(best) < _LONG_TURN) or time.perf_counter() < end:
        for at, contender in enumerate(contenders):
            start = time.perf_counter()
            contender()
            best[at] = min(best[at], time.perf_counter() - start)
        turns += 1
    return best


def ratio(ours, theirs, budget=0.5):
    our_time, their_time = seconds(ours, theirs, budget=budget)
    return their_time / our_time


def print_header(*names):
    print_row(*names)
    print("|" + "---|" * len(names))


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def against(target, measured):
    """A ratio, in bold if it misses its target."""
    text = f"{measured:.1f}×" if measured < 10 else f"{measured:.0f}×"
    return text if measured >= target else f"**{text}**"

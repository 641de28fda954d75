"""What takes more than a pattern: reasoning across records, tables and codes.

Each reasoner yields sightings of rules in knowledge/problems/reasoned-*.toml, which hold the words.
"""

from collections.abc import Iterator

from bot.diagnosis.history import History
from bot.diagnosis.reasoning import crashes, dags, endings, holds, loops, matchmaking, queue, usage
from bot.diagnosis.sighting import Sighting
from bot.parsers.paste import Paste


def reason(paste: Paste, history: History) -> Iterator[Sighting]:
    yield from endings.job_endings(paste)
    yield from usage.usage_against_request(paste)
    yield from holds.holds_by_code(paste)
    yield from loops.eviction_loops(paste, history)
    yield from loops.restarts_in_ads(paste)
    yield from loops.one_bad_machine(paste, history)
    yield from crashes.daemon_deaths(paste)
    yield from matchmaking.unmatched_jobs(paste)
    yield from dags.failed_nodes(paste)
    yield from queue.stuck_jobs(paste)
    yield from queue.unusable_slots(paste)

"""Errors whose message is meant for the user, as one sentence that names the cause."""


class CondorbotError(Exception):
    """Something failed that the user can put right."""


class BadInputError(CondorbotError):
    """What the user gave cannot be read or used."""

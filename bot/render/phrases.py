"""Words that the terminal and Slack share."""

from bot.answer import Finding

RELATIONS = {
    "cause": "Also",
    "separate": "A separate problem",
    "consequence": "A consequence",
    "harmless": "Harmless",
}
_WHO = {"user": "You can fix this.", "admin": "An administrator must act.", "nobody": ""}


def remarks(finding: Finding) -> str:
    """Who must act, and any doubt."""
    unproven = finding.confidence == "possible"
    doubt = "This is a possible cause, not a proven one." if unproven else ""
    return " ".join(filter(None, (_WHO[finding.who], doubt)))

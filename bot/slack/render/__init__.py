"""Answers, look-ups and views as Block Kit. Nothing here calls Slack."""

"""Where each kind of stored data lives."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Home:
    """The folder that CONDORBOT_HOME names. Whoever writes to a path creates it."""

    root: Path

    @property
    def sources_db(self) -> Path:
        return self.root / "sources.db"

    @property
    def slack_db(self) -> Path:
        return self.root / "slack.db"

    @property
    def rules(self) -> Path:
        return self.root / "rules"

    @property
    def index(self) -> Path:
        return self.root / "index"

    @property
    def repositories(self) -> Path:
        return self.root / "repositories"

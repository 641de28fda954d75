"""One number or name that HTCondor prints, and what it means."""

from dataclasses import dataclass
from typing import Literal

from knowledge.codes.table import TABLES

Who = Literal["user", "admin", "nobody", ""]
Release = Literal["now", "after-fix", "never", ""]


@dataclass(frozen=True, slots=True)
class Code:
    """All text is plain, with `backticks` round commands and names."""

    table: str
    value: int | None  # None for a name from the manual: a knob, submit command or attribute
    name: str
    meaning: str  # for an errno or a signal, the first sentence is the standard phrase
    title: str = ""  # a hold's cause, as a headline
    causes: str = ""
    who: Who = ""  # who must act
    fix: str = ""
    subcode: str = ""  # how to read the subcode of a hold or an eviction
    release: Release = ""  # whether `condor_release` helps
    seen: str = ""  # where one meets this table
    note: str = ""  # retirement, older names, other platforms
    derived: str = ""  # how this reading follows from another: "137 is 128 + 9"
    url: str = ""
    default: str = ""  # a knob's default value
    retired: bool = False
    platform: str = ""  # set when the number is not Linux's

    @property
    def summary(self) -> str:
        """The first sentence of the meaning, without its full stop."""
        return self.meaning.partition(". ")[0].removesuffix(".")

    @property
    def label(self) -> str:
        """How to refer to it in a sentence: `hold code 13`, `event 005`, `knob`."""
        if self.value is None:
            return self.table
        return f"{TABLES[self.table].label} {self.number}"

    @property
    def number(self) -> str:
        """The value as people know it."""
        if self.value is None:
            return ""
        if self.table == "event":
            return f"{self.value:03}"
        return f"0x{self.value:08X}" if self.value >= 2**31 else str(self.value)

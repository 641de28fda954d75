"""Whether a paste is about HTCondor at all."""

import re

from bot.parsers.paste import Paste
from bot.parsers.records import Event, JobRow, Record

_SAMPLE = 20_000
_HTCONDOR = re.compile(
    r"htcondor|\bcondor(?:_|-|\.| (?:job|pool|cluster))|_condor|schedd|\bstartd|classad|dagman"
    r"|\bslot\d|negotiator|glidein|submit file|hold ?reason|cedar:|secman:|ospool|\bosg\b"
    r"|grid_?resource|blah_job|blahp|gahp|gridmanager",
    re.IGNORECASE,
)
_OTHER_SYSTEMS = re.compile(
    r"(?P<Slurm>slurm|\bsbatch\b|\bsrun\b|\bsqueue\b|\bsalloc\b)"
    r"|(?P<Kubernetes>kubectl|kubernetes|kubelet|oomkilled|crashloopbackoff|imagepullbackoff)"
    r"|(?P<PBS>\bqsub\b|\bpbs\b|\bqstat\b)|(?P<LSF>\bbsub\b|\blsf\b|term_(?:mem|run)limit)"
    r"|(?P<CI>gitlab[ -](?:ci|runner)|github actions|jenkins)",
    re.IGNORECASE,
)
_COMPLAINT = re.compile(
    r"stuck|hang|never |(?:not|n't) (?:start|run|work|finish|match)|\bidle\b|no output|disappear"
    r"|forever|too slow",
    re.IGNORECASE,
)


def _is_native(record: Record) -> bool:
    return isinstance(record, Event | JobRow) or bool(record.daemon)


def mentions_htcondor(paste: Paste) -> bool:
    return bool(_HTCONDOR.search(paste.text, 0, _SAMPLE)) or any(map(_is_native, paste.records))


def other_system(paste: Paste) -> str:
    """The name of the batch system that the paste is from, when that is not HTCondor."""
    other = _OTHER_SYSTEMS.search(paste.text, 0, _SAMPLE)
    return str(other.lastgroup) if other and not mentions_htcondor(paste) else ""


def complains(question: str) -> bool:
    """A paste that shows no error does not answer someone who says that something is wrong."""
    return bool(_COMPLAINT.search(question))

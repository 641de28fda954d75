"""HTCondor's own repository: the messages in its code, its manual and its release notes."""

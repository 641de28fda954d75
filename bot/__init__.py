"""condorbot explains HTCondor errors."""

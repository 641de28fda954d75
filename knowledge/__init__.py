"""What is known about HTCondor: code tables, the catalogue and outside sources."""

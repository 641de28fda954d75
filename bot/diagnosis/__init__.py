"""Records and the catalogue to ranked findings."""

"""An answer, as JSON or for a terminal."""

"""A course's own environments, with the habits that such code has."""

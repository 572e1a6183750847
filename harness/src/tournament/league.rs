//! The schedule of a league.

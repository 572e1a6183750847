//! Standings, ratings and the sequential test of a duel.

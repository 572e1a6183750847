//! The observer: a page for a recorded or running tournament.

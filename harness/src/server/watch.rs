//! The observer, served live while a tournament runs.

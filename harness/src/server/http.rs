//! A small HTTP server. It is the only async code.

//! A Tsuro tournament over TCP.

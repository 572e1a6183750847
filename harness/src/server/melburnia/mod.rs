//! The Melburnia submission server.

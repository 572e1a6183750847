//! Players at the other end of a TCP connection.

//! Logs in to a server and runs text queries.

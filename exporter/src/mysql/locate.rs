//! Asks the server what is needed to find its process and its files on a host.

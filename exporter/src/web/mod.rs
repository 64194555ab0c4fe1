//! HTTP, TLS and authentication. Knows nothing of MySQL.

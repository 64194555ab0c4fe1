//! Reads procfs and sysfs: a root path in, plain structs out.

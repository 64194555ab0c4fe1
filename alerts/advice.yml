# Generated from alerts/src by `make generate`.
groups: []

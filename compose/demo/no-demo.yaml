# Included in place of demo.yaml when MYSQLD_ADDRESS is set.
services: {}

# `make help` lists the commands. Each part adds its own steps in a .mk file beside it.
SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := help
.DELETE_ON_ERROR:
.NOTPARALLEL:

export MYSQLIO_TOOLS ?= $(CURDIR)/.tools
BIN := $(MYSQLIO_TOOLS)/bin
JSONNET_BIN := $(MYSQLIO_TOOLS)/jsonnet
sources = $(shell git ls-files --cached --others --exclude-standard $(1))
JSONNET_SOURCES = $(call sources,'*.jsonnet' '*.libsonnet')

.PHONY: help test fmt generate lint check test-rust tools jsonnet-tools

help: ## List the commands
	@grep -hE '^[a-z-]+::? .*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | sort | expand -t 16

test: lint check test-rust ## Run every check and test, as CI does

tools:
	@tools/install.sh stack
	@tools/install.sh checks
	@tools/install.sh mysql

jsonnet-tools:
	@tools/install.sh go jsonnet

fmt:: jsonnet-tools ## Format the sources
	cargo fmt --all
	@$(JSONNET_BIN)/jsonnetfmt --in-place $(JSONNET_SOURCES)

generate:: jsonnet-tools ## Rebuild the committed files that are generated

lint:: tools jsonnet-tools ## Run the formatters' checks and the linters
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- --deny warnings
	@$(JSONNET_BIN)/jsonnetfmt --test $(JSONNET_SOURCES) || { echo "Run make fmt."; exit 1; }
	$(BIN)/shellcheck --external-sources $(call sources,'*.sh') .ci/run

check:: tools jsonnet-tools ## Check the generated files: drift, rule tests, schemas

test-rust: tools
	cargo test --locked --workspace

include $(wildcard */*.mk)

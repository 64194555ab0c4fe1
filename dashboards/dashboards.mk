GRAFONNET := vendor/.installed
DASHBOARD_SOURCE := dashboards/src/files.jsonnet
render_dashboards = $(JSONNET_BIN)/jsonnet --jpath vendor --create-output-dirs --multi $(1) $(DASHBOARD_SOURCE)

# $(call with_grafonnet,WHAT,COMMAND) runs COMMAND, unless grafonnet is neither here nor in reach.
# Any other failure to fetch it is an error.
with_grafonnet = if [[ $(GRAFONNET) -nt jsonnetfile.lock.json ]] || \
	GIT_TERMINAL_PROMPT=0 timeout 30 git ls-remote https://github.com/grafana/grafonnet.git HEAD &>/dev/null; \
	then $(MAKE) --silent $(GRAFONNET); $(2); \
	else echo "SKIPPED: $(1) (it needs grafonnet, and GitHub is out of reach)" >&2; fi

dashboard_drift = fresh=$$(mktemp -d); trap 'rm -rf "$$fresh"' EXIT; \
	$(call render_dashboards,"$$fresh") >/dev/null; \
	diff --brief --exclude=src --exclude='*.mk' "$$fresh/dashboards" dashboards && \
	diff --brief {"$$fresh",.}/lab/src/dashboards/reasons.json || { echo "Run make generate."; exit 1; }

.PHONY: compat victoria-metrics

$(GRAFONNET): jsonnetfile.lock.json | jsonnet-tools
	GIT_TERMINAL_PROMPT=0 $(JSONNET_BIN)/jb --quiet install
	touch $@

generate::
	@$(call with_grafonnet,generating the dashboards,$(call render_dashboards,.) >/dev/null)

lint::
	@$(call with_grafonnet,jsonnet-lint of the dashboards,$(JSONNET_BIN)/jsonnet-lint --jpath vendor $(DASHBOARD_SOURCE))

check::
	@$(call with_grafonnet,the drift check of the dashboards,$(dashboard_drift))
	@tools/install.sh go dashboard-check
	$(MYSQLIO_TOOLS)/dashboard-check/dashboard-check dashboards/*.json

victoria-metrics:
	@tools/install.sh debian victoria-metrics

test-rust: victoria-metrics

compat: tools victoria-metrics ## Repeat the live tests on Prometheus 3 and the newer stock exporters
	@tools/install.sh go newest
	MYSQLIO_NEWEST=1 cargo test --locked --package mysqlio_exporter --test dashboards --test pipeline

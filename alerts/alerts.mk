RULE_TESTS := target/rule-tests
PROMTOOL = $(if $(MYSQLIO_NEWEST),$(MYSQLIO_TOOLS)/newest,$(BIN))/promtool
render_alerts = $(JSONNET_BIN)/jsonnet --string --create-output-dirs --multi $(1) alerts/src/files.jsonnet >/dev/null

# $(call check_drift,RENDER) fails if a file that $(call RENDER,DIR) writes differs from the committed one.
check_drift = fresh=$$(mktemp -d); trap 'rm -r "$$fresh"' EXIT; $(call $(1),"$$fresh"); \
	find "$$fresh" -type f -printf '%P\n' | xargs -I {} diff --brief {} "$$fresh/{}" \
	|| { echo "Run make generate."; exit 1; }

.PHONY: test-rules compat-alerts bench-advice

generate::
	$(call render_alerts,.)

lint::
	$(JSONNET_BIN)/jsonnet-lint $(filter alerts/% lib/%,$(JSONNET_SOURCES))

check:: test-rules
	@$(call check_drift,render_alerts)
	alerts/check-runbooks.sh
	@dev/tools/install.sh go rule-check
	$(JSONNET_BIN)/jsonnet --exec 'std.parseYaml(importstr "alerts/grafana/rules.yml")' | $(MYSQLIO_TOOLS)/rule-check/rule-check

$(RULE_TESTS)/written: alerts/rules.yml alerts/advice.yml $(wildcard $(call sources,alerts/tests lib)) | jsonnet-tools
	@rm -rf $(RULE_TESTS)
	$(JSONNET_BIN)/jsonnet --create-output-dirs --multi $(RULE_TESTS) alerts/tests/suite.jsonnet >/dev/null
	@touch $@

# The tests have no clock and no chance in them, so each promtool runs them again only after a change.
RULES_PASSED = $(RULE_TESTS)/passed-$(firstword $(shell $(PROMTOOL) --version 2>&1 | cksum))

test-rules: $(RULE_TESTS)/written tools ## Test the alert rules; MYSQLIO_NEWEST=1 uses Prometheus 3
	$(PROMTOOL) check rules --lint-fatal alerts/rules.yml alerts/advice.yml
	test -e $(RULES_PASSED) \
		|| printf '%s\n' $(RULE_TESTS)/*.test.json | xargs --max-args=1 --max-procs=2 $(PROMTOOL) test rules
	@touch $(RULES_PASSED)

# The advice tests render the rules with shorter windows.
test-rust: jsonnet-tools

compat: compat-alerts

compat-alerts: test-tools all-servers nextest ## Run the slow tests of alerts and advice, on every server
	$(NEXTEST) --profile compat --run-ignored only --test alerts --test advice

BENCHMARKS += bench-advice

bench-advice: all-servers jsonnet-tools release
	$(BENCH) $@ $(EXPORTER)

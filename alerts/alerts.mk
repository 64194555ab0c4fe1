RULE_FILES := alerts/rules.yml alerts/advice.yml
render_alerts = $(JSONNET_BIN)/jsonnet --string --create-output-dirs --multi $(1) alerts/src/files.jsonnet

generate::
	$(call render_alerts,.) >/dev/null

check::
	$(BIN)/promtool check rules --lint-fatal $(RULE_FILES)

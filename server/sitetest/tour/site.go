package tour

var siteChapters = []Chapter{
	{Name: "site", Steps: []Step{
		call("whoami", "").shows("direct", "true"),
		call("settings_update", `"tagline": "$mark"`).shows("tagline", "$mark"),
		call("settings_get", "").shows("tagline", "$mark"),
	}},
	{Name: "export", Steps: []Step{
		call("site_transfer_capabilities", "").shows("formats", "galley"),
		call("site_export_start", "").keeps("operationId=operation.id"),
		call("site_export_status", "").untilDone(),
	}},
	{Name: "import", Imports: true, Steps: []Step{
		call("site_import_analyze", "").after(sendPackage).keeps("packageDigest=plan.packageDigest planDigest=plan.planDigest"),
		call("site_import_start", "").shows("operation.id", "$operationId"),
		call("site_import_status", "").shows("operation.id", "$operationId"),
		call("site_import_resume", "").untilDone(),
		call("site_import_receipt", "").shows("receipt", "$packageDigest"),
	}},
}

package codec

// DataExtensions are those of the files that hold fields and no body.
var DataExtensions = []string{".yaml", ".yml", ".toml", ".json"}

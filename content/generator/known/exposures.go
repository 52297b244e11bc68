package known

import "github.com/galley-cms/galley/content/generator"

// Exposures returns the settings in one file by which any generator would publish Galley's private files.
func Exposures(file string, read func(file string) string) (found []generator.Exposure) {
	for _, g := range Generators {
		if g.Exposures != nil {
			found = append(found, g.Exposures(file, read)...)
		}
	}
	return found
}

package history

// Learn takes in the cache that another Library has saved at path, which spares
// this one the work of comparing those commits' trees.
func (l *Library) Learn(path string) {
	other := &Library{}
	other.LoadCache(path)
	for h, c := range other.commits {
		if l.commits[h] == nil {
			l.Saved(c)
		}
	}
}

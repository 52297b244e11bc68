package parcel

func (m *Manifest) ParseIndex(read func(File) ([]byte, error)) ([]File, error) {
	return m.parseIndex(read)
}

package forge

// MaxTitle is the length of a title in characters, with room for a draft's prefix under every forge's 255.
const MaxTitle = 240

// MaxBody is the size in bytes of the longest body that a forge of this kind is sure to take.
func (k Kind) MaxBody() int {
	if k == GitLab {
		return 1 << 20
	}
	// GitHub counts 65,536 characters. Gitea sets no limit, but its database may.
	return 1<<16 - 1
}

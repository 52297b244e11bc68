package richtext

import (
	"slices"
	"strings"

	"github.com/galley-cms/galley/schema/value"
)

// draft is a passage to be written.
type draft struct {
	blocks []value.Object
	// origin is the index of the old passage that it repeats or replaces, or -1.
	origin      int
	isUnchanged bool
	caution     caution
}

// splitDrafts gathers the blocks that share a paragraph.
func splitDrafts(blocks []value.Object) []draft {
	var drafts []draft
	for len(blocks) > 0 {
		count := 1
		for count < len(blocks) && isJoined(blocks[count-1], blocks[count]) {
			count++
		}
		drafts, blocks = append(drafts, draft{blocks: blocks[:count], origin: -1}), blocks[count:]
	}
	return drafts
}

func isJoined(before, block value.Object) bool {
	space, ok := attribute[string](block, "joinedBy")
	return ok && strings.Trim(space, " \n") == "" && sharesParagraph(before) && sharesParagraph(block) &&
		(typeOf(before) == typeImage || typeOf(block) == typeImage)
}

// matchDrafts finds each draft's origin: an equal old passage wherever it was,
// or else the one whose place it takes.
func matchDrafts(drafts []draft, old []passage) {
	isTaken := make([]bool, len(old))
	take := func(i, j int) bool {
		if j >= len(old) || isTaken[j] || drafts[i].origin >= 0 || !slices.EqualFunc(drafts[i].blocks, old[j].blocks, sameBlock) {
			return false
		}
		drafts[i].origin, drafts[i].isUnchanged, isTaken[j] = j, true, true
		return true
	}
	// Matching the ends first keeps equal passages from swapping their bytes.
	for i := 0; i < len(drafts) && take(i, i); {
		i++
	}
	for i, j := len(drafts)-1, len(old)-1; i >= 0 && j >= 0 && take(i, j); {
		i, j = i-1, j-1
	}

	byContent := map[uint64][]int{}
	for j, p := range old {
		if !isTaken[j] {
			sum := fingerprint(p.blocks[0])
			byContent[sum] = append(byContent[sum], j)
		}
	}
	for i, d := range drafts {
		if d.origin >= 0 || take(i, successor(drafts, i)) {
			continue
		}
		sum := fingerprint(d.blocks[0])
		candidates := byContent[sum]
		for len(candidates) > 0 && (isTaken[candidates[0]] || !take(i, candidates[0])) {
			candidates = candidates[1:]
		}
		byContent[sum] = candidates
	}

	for i, d := range drafts {
		if j := successor(drafts, i); d.origin < 0 && j < len(old) && !isTaken[j] && isInSamePlace(d.blocks[0], old[j].blocks[0]) {
			drafts[i].origin, isTaken[j] = j, true
		}
	}
}

// successor returns the old passage that came after the origin of the nearest draft before i.
func successor(drafts []draft, i int) int {
	for _, d := range slices.Backward(drafts[max(i-maxLookahead, 0):i]) {
		if d.origin >= 0 {
			return d.origin + 1
		}
	}
	return 0
}

func isInSamePlace(a, b value.Object) bool {
	return opensItem(a) == opensItem(b) && value.Equal(within(a), within(b))
}

package literal

import (
	"slices"
	"strconv"
	"strings"
)

// OnlyDataDiffers reports whether two texts of a file differ in nothing but layout, comments, types,
// and the plain data in the [File.Regions] with these patterns. Code there may go, but none may come.
func OnlyDataDiffers(file, before, after string, patterns []string) bool {
	was, err := skeletonOf(file, before, patterns)
	if err != nil {
		return false
	}
	now, err := skeletonOf(file, after, patterns)
	if err != nil {
		return false
	}
	for code := range now.inside {
		if !was.inside[code] {
			return false
		}
	}
	return slices.Equal(was.outside, now.outside)
}

// skeleton is a file without the plain data in its regions.
type skeleton struct {
	*Regions
	outside []string
	inside  map[string]bool
}

// skeletonOf goes by the compiler's reading of a script, so that no odd spelling can hide code.
func skeletonOf(file, source string, patterns []string) (s *skeleton, err error) {
	if syntaxOf(file) == script {
		source, err = compile(file, source)
		if err != nil {
			return nil, err
		}
	}
	f, err := Parse(file, source)
	if err != nil {
		return nil, err
	}
	s = &skeleton{Regions: f.Regions(patterns), inside: map[string]bool{}}
	s.add(f.Root)
	return s, nil
}

func (s *skeleton) add(n *Node) {
	if s.IsTop(n) {
		s.addCode(n)
		return
	}
	s.outside = append(s.outside, strconv.Itoa(int(n.Kind))+n.Key)
	if len(n.Items) == 0 && n.Kind != List && n.Kind != Map {
		s.outside = append(s.outside, n.Value, s.file.text[n.start:n.end])
	}
	at := n.start
	for _, item := range n.Items {
		if n.Kind == Code {
			s.outside, at = append(s.outside, s.file.text[at:item.start]), item.end
		}
		s.add(item)
	}
	if n.Kind == Code {
		s.outside = append(s.outside, s.file.text[at:n.end])
	}
	s.outside = append(s.outside, "end")
}

// addCode also takes for code the texts by which plugins include other sites, and keys that name a file outside this one.
func (s *skeleton) addCode(n *Node) {
	if n.Kind == Code || n.Kind == Text && strings.HasPrefix(n.Value, "!") {
		s.inside[n.Value] = true
		return
	}
	if strings.Contains(n.Key, "../") {
		s.inside[n.Key] = true
	}
	for _, item := range n.Items {
		s.addCode(item)
	}
}

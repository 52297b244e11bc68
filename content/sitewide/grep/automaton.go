package grep

import (
	"encoding/binary"
	"regexp"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// automaton tells whether an expression matches a text, by one look-up for each
// character. Package regexp follows every possibility at each, with which a grep of 15,000
// pages for an expression without literal text takes four times as long. States are made as texts reach them, so it serves one goroutine.
type automaton struct {
	re      *regexp.Regexp
	program *syntax.Prog
	start   *state
	states  map[string]*state
	// steps counts those that have been worked out.
	steps int
}

// Past either limit, a text that needs a new step goes to package regexp.
const (
	maxStates = 2000
	maxSteps  = 200_000
)

// textEnd is the character before and after a text, as package syntax has it.
const textEnd rune = -1

// state is how far all possible matches have got.
type state struct {
	// waiting are the instructions that the last character led to, and last stands for its kind.
	waiting []uint32
	last    rune
	ascii   [utf8.RuneSelf]*state
	others  map[rune]*state
}

// matched follows any state in which a match ends.
var matched = new(state)

func newAutomaton(re *regexp.Regexp, program *syntax.Prog) *automaton {
	return &automaton{re: re, program: program, start: &state{last: textEnd}, states: map[string]*state{}}
}

// matches is re.MatchString.
func (a *automaton) matches(text string) bool {
	at := a.start
	for _, r := range text {
		var next *state
		if r < utf8.RuneSelf {
			next = at.ascii[r]
		}
		if next == nil {
			next = a.step(at, r)
			if next == nil {
				return a.re.MatchString(text)
			}
		}
		at = next
		if at == matched {
			return true
		}
	}
	at = a.step(at, textEnd)
	if at == nil {
		return a.re.MatchString(text)
	}
	return at == matched
}

// step returns the state after a character, or nil past the limits.
func (a *automaton) step(from *state, r rune) *state {
	if next := from.others[r]; next != nil {
		return next
	}
	if a.steps >= maxSteps || len(a.states) >= maxStates {
		return nil
	}
	a.steps++
	next := a.follow(from, r)
	switch {
	case r >= 0 && r < utf8.RuneSelf:
		from.ascii[r] = next
	case from.others == nil:
		from.others = map[rune]*state{r: next}
	default:
		from.others[r] = next
	}
	return next
}

// follow runs the program up to a character and over it. A new match may start anywhere.
func (a *automaton) follow(from *state, r rune) *state {
	var waiting []uint32
	seen := make([]bool, len(a.program.Inst))
	for todo := append([]uint32{uint32(a.program.Start)}, from.waiting...); len(todo) > 0; {
		pc := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if seen[pc] {
			continue
		}
		seen[pc] = true
		switch inst := &a.program.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return matched
		case syntax.InstAlt, syntax.InstAltMatch:
			todo = append(todo, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			todo = append(todo, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^syntax.EmptyOpContext(from.last, r) == 0 {
				todo = append(todo, inst.Out)
			}
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			if inst.MatchRune(r) {
				waiting = append(waiting, inst.Out)
			}
		case syntax.InstFail:
		}
	}
	return a.stateOf(waiting, kindOf(r))
}

// kindOf returns one character for all that ^, $ and \b do not tell apart.
func kindOf(r rune) rune {
	switch {
	case r == '\n':
		return r
	case syntax.IsWordChar(r):
		return 'a'
	}
	return ' '
}

func (a *automaton) stateOf(waiting []uint32, last rune) *state {
	slices.Sort(waiting)
	waiting = slices.Compact(waiting)
	key := []byte{byte(last)}
	for _, pc := range waiting {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	s := a.states[string(key)]
	if s == nil {
		s = &state{waiting: waiting, last: last}
		a.states[string(key)] = s
	}
	return s
}

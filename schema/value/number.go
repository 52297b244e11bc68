package value

import (
	"cmp"
	"strconv"
	"strings"
)

// Number is a number in JSON syntax. It is text so that integers above 2^53
// and decimals pass through unrounded.
type Number string

// Int returns n as a Number.
func Int(n int) Number { return Number(strconv.Itoa(n)) }

// Float returns the float64 nearest to n.
func (n Number) Float() float64 {
	f, _ := strconv.ParseFloat(string(n), 64) // out of range gives ±Inf, which still orders rightly
	return f
}

// Compare orders two numbers exactly, in time that grows only with their length.
func (n Number) Compare(to Number) int {
	a, b := n.decimal(), to.decimal()
	if a.sign != b.sign {
		return cmp.Compare(a.sign, b.sign)
	}
	return a.sign * cmp.Or(cmp.Compare(a.exponent, b.exponent), strings.Compare(a.digits, b.digits))
}

// decimal is sign × 0.digits × 10^exponent. Each number has just one, since digits has no 0 at either end.
type decimal struct {
	sign     int
	exponent int64
	digits   string
}

func (n Number) decimal() (d decimal) {
	text, isNegative := strings.CutPrefix(string(n), "-")
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		d.exponent, _ = strconv.ParseInt(text[at+1:], 10, 62) // one that is out of range is clamped, with room for the sum below
		text = text[:at]
	}
	whole, fraction, _ := strings.Cut(text, ".")
	d.digits = strings.TrimLeft(whole+fraction, "0")
	d.exponent += int64(len(d.digits) - len(fraction))
	d.digits, d.sign = strings.TrimRight(d.digits, "0"), 1
	if d.digits == "" {
		return decimal{}
	} else if isNegative {
		d.sign = -1
	}
	return d
}

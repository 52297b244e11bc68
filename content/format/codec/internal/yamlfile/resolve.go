package yamlfile

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/galley-cms/galley/content/format/codec/internal/tree"
	"github.com/galley-cms/galley/schema/value"
)

var (
	// agreedDecimal captures the sign, whole part, fraction and exponent.
	agreedDecimal = regexp.MustCompile(`^([-+]?)(0|[1-9]\d*)?(?:(\.\d*)([eE][-+]\d+)?)?$`)
	// retypedSomewhere covers the numbers and times of YAML 1.1, 1.2 and Ruby, once underscores are gone.
	retypedSomewhere = regexp.MustCompile(`(?i)^(?:[-+]?(?:\.inf|\.nan|0[xob][-+\da-f,]*|(?:\d[\d,:]*\.?|\.)\d*(?:e[-+]?\d+)?)|\d{4}-\d\d?-\d\d?(?:(?:t| +)\d.*)?)$`)
	timeOfDay        = regexp.MustCompile(`^(?:[Tt ][0-2]?\d:[0-5]\d(?::[0-5]\d(?:\.\d+)?)?(?: ?(?:Z|[-+]\d\d?(?::?\d\d)?))?)?$`)
)

// resolve gives a scalar without quotes its type. It is null, a boolean or a
// number only if YAML 1.1 and 1.2 agree and JSON can hold it. The rest (no, 0755,
// 1_000, 1e3, 1:30, .inf, dates) are strings as written, so nothing is guessed.
func resolve(s string) any {
	switch s {
	case "", "~", "null", "Null", "NULL":
		return nil
	case "true", "True", "TRUE":
		return true
	case "false", "False", "FALSE":
		return false
	}
	if !startsLikeNumber(s) || tree.StartsWithDate(s) {
		return s
	}
	if digits, isHex := strings.CutPrefix(s, "0x"); isHex {
		if n, err := strconv.ParseUint(digits, 16, 64); err == nil {
			return value.Number(strconv.FormatUint(n, 10))
		}
	}
	if strings.Trim(s, "0123456789+-.eE") != "" { // as in an id, for which the expression would take long
		return s
	}
	parts := agreedDecimal.FindStringSubmatch(s)
	if parts == nil || parts[2] == "" && len(parts[3]) < 2 {
		return s
	}
	sign, whole, fraction, exponent := strings.TrimPrefix(parts[1], "+"), parts[2], parts[3], parts[4]
	whole = cmp.Or(whole, "0")
	if fraction == "." {
		fraction = ".0"
	}
	return value.Number(sign + whole + fraction + exponent)
}

func startsLikeNumber(s string) bool { return strings.IndexByte("0123456789+-.", s[0]) >= 0 }

// isRetyped reports whether some reader would take s, without quotes, for other than a string.
func isRetyped(s string) bool {
	if len(s) <= len("false") {
		switch strings.ToLower(s) {
		case "", "~", "null", "true", "false", "y", "n", "yes", "no", "on", "off", "=", "<<":
			return true
		}
	}
	return startsLikeNumber(s) && retypedSomewhere.MatchString(strings.ReplaceAll(s, "_", ""))
}

// isDate reports whether v is a day, with or without a time.
func isDate(v any) bool {
	s, _ := v.(string)
	return tree.StartsWithDate(s) && timeOfDay.MatchString(s[len("2006-01-02"):])
}

// spellNumber gives an exponent the point and the sign that YAML 1.1 needs.
func spellNumber(n value.Number) string {
	i := strings.IndexAny(string(n), "eE")
	if i < 0 {
		return string(n)
	}
	mantissa, exponent := string(n[:i]), string(n[i+1:])
	if !strings.Contains(mantissa, ".") {
		mantissa += ".0"
	}
	if exponent[0] != '-' && exponent[0] != '+' {
		exponent = "+" + exponent
	}
	return mantissa + "e" + exponent
}

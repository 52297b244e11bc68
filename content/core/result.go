package core

import "time"

// Time is a time in a result: RFC 3339, in UTC, with milliseconds, so that
// times also sort as text.
type Time string

// TimeOf formats t.
func TimeOf(t time.Time) Time {
	t = t.UTC()
	text := t.AppendFormat(make([]byte, 0, 24), time.RFC3339) // the one layout that is fast
	ms := t.Nanosecond() / int(time.Millisecond)
	return Time(append(text[:len(text)-1], '.', byte('0'+ms/100), byte('0'+ms/10%10), byte('0'+ms%10), 'Z'))
}

// TimeOrNull formats t, with null for the zero time.
func TimeOrNull(t time.Time) *Time {
	if t.IsZero() {
		return nil
	}
	return new(TimeOf(t))
}

// OrNull returns text for a result, with null for "".
func OrNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

//go:build !linux && !darwin

package disk

import "errors"

func swap(_, _ string) error { return errors.ErrUnsupported }

//go:build !linux && !darwin && !windows

package executable

import "errors"

type region struct{}

func load([]byte) (region, error) { return region{}, errors.ErrUnsupported }

func (region) address() uintptr { return 0 }

func (region) release() {}

// Package executable puts machine code where the processor may run it. The
// memory is never writable and executable at once.
package executable

import (
	"fmt"
	"runtime"
)

// Text is code in executable memory, which is released once the Text is unreachable.
type Text struct{ region region }

// New copies code, which must not be empty, to executable memory.
func New(code []byte) (*Text, error) {
	r, err := load(code)
	if err != nil {
		return nil, fmt.Errorf("the system gives no executable memory: %w", err)
	}
	synchronize(r.address(), uintptr(len(code)))
	t := &Text{r}
	runtime.AddCleanup(t, region.release, r)
	return t, nil
}

// Address returns the address of the first byte. Keep the Text alive while its code runs.
func (t *Text) Address() uintptr { return t.region.address() }

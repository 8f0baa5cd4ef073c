package fmi

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
	"unsafe"
)

// status is what the functions of both versions return.
type status int32

const (
	statusOK status = iota
	statusWarning
	statusDiscard
	statusError
	statusFatal
)

func (s status) String() string {
	if s < statusOK || s > statusFatal {
		return fmt.Sprintf("status %d", int32(s))
	}
	return [...]string{"OK", "Warning", "Discard", "Error", "Fatal"}[s]
}

type function struct {
	name    string
	address uintptr
}

// instance is a loaded binary with one model in it. It hides the differences of the versions.
type instance struct {
	version         int
	library, handle uintptr
	// missing names the first function that the binary was found to lack.
	missing error
	// worst is the worst status so far, which limits the calls that may follow.
	worst    status
	stepping bool
	log      *logger
	pinned   runtime.Pinner

	doStep2 func(handle uintptr, t, h float64, final int32) int32
	doStep3 func(handle uintptr, t, h float64, final bool, event, terminate, early, reached uintptr) int32
	// results holds what DoStep writes, and places the addresses of its four fields.
	results *stepResults
	places  [4]uintptr
}

type stepResults struct {
	event, terminate, early uint32 // zeroed before each call, so they suit both sizes of boolean
	reached                 float64
}

// pin returns an address that C may keep until the instance is freed.
func pin[T any](c *instance, p *T) uintptr {
	c.pinned.Pin(p)
	return uintptr(unsafe.Pointer(p))
}

func (c *instance) text(s string) uintptr { return pin(c, &append([]byte(s), 0)[0]) }

// function looks up fmi2NAME or fmi3NAME. Check c.missing before calling it.
func (c *instance) function(name string) function {
	f := function{name: fmt.Sprint("fmi", c.version, name)}
	if f.address = findSymbol(c.library, f.name); f.address == 0 && c.missing == nil {
		c.missing = fmt.Errorf("the FMU's binary lacks the function %s", f.name)
	}
	return f
}

func (c *instance) call(f function, arguments ...uintptr) error {
	return c.check(f.name, status(callC(f.address, arguments...)))
}

// check turns a status into an error, with what the FMU logged about it.
func (c *instance) check(name string, s status) error {
	if s == statusOK || s == statusWarning {
		c.log.overruled(name)
		return nil
	}
	if s != statusDiscard && s != statusError {
		c.worst = statusFatal
	}
	c.worst = max(c.worst, s)
	return fmt.Errorf("%s returned %v%s", name, s, c.log.reason())
}

// instantiate loads a binary from an unpacked FMU. Call free even if it fails.
func (c *instance) instantiate(d *description, folder, binary string, verbose bool) (err error) {
	if c.library, err = openLibrary(filepath.Join(folder, filepath.FromSlash(binary))); err != nil {
		return fmt.Errorf("cannot load %s: %w", binary, err)
	}
	create := c.function(map[int]string{2: "Instantiate", 3: "InstantiateCoSimulation"}[c.version])
	step := c.function("DoStep")
	for _, name := range []string{"EnterInitializationMode", "ExitInitializationMode", "Terminate", "FreeInstance"} {
		c.function(name)
	}
	if c.missing != nil {
		return c.missing
	}
	c.results = new(stepResults)
	c.places = [4]uintptr{pin(c, &c.results.event), pin(c, &c.results.terminate), pin(c, &c.results.early), pin(c, &c.results.reached)}

	name, token, resources := c.text(d.identifier), c.text(d.token), filepath.Join(folder, "resources")
	if c.version == 2 {
		const coSimulation = 1
		var logging uintptr
		if verbose {
			logging = 1
		}
		calloc, free := allocator()
		callbacks := &[5]uintptr{logCallback2(), calloc, free, 0, c.log.id}
		uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(resources), "/")}
		c.handle = callC(create.address, name, coSimulation, token, c.text(uri.String()), pin(c, callbacks), 0, logging)
		bind(&c.doStep2, step.address)
	} else {
		var instantiate func(name, token, resources uintptr, visible, logging, eventMode, earlyReturn bool, variables, count, environment, log, update uintptr) uintptr
		bind(&instantiate, create.address)
		c.handle = instantiate(name, token, c.text(resources+string(filepath.Separator)), false, verbose, false, false, 0, 0, c.log.id, logCallback3(), 0)
		bind(&c.doStep3, step.address)
	}
	if c.handle == 0 {
		return fmt.Errorf("%s failed%s", create.name, c.log.reason())
	}
	return nil
}

// enterInitialization starts at t = 0, with no tolerance and no stop time.
func (c *instance) enterInitialization() error {
	enter := c.function("EnterInitializationMode")
	setup := enter
	if c.version == 2 {
		if setup = c.function("SetupExperiment"); c.missing != nil {
			return c.missing
		}
	}
	var call func(handle uintptr, hasTolerance int32, tolerance, start float64, hasStop int32, stop float64) int32
	bind(&call, setup.address)
	if err := c.check(setup.name, status(call(c.handle, 0, 0, 0, 0, 0))); err != nil || c.version == 3 {
		return err
	}
	return c.call(enter, c.handle)
}

func (c *instance) exitInitialization() error {
	err := c.call(c.function("ExitInitializationMode"), c.handle)
	c.stepping = err == nil
	return err
}

// doStep asks for a step from t to t + h. It returns the time reached, and whether the FMU wants no more steps.
func (c *instance) doStep(t, h float64) (reached float64, terminate bool, err error) {
	r := c.results
	*r = stepResults{reached: t + h}
	if c.version == 2 {
		s := status(c.doStep2(c.handle, t, h, 1))
		if s == statusDiscard && c.terminated2(t) {
			return r.reached, true, nil
		}
		return t + h, false, c.check("fmi2DoStep", s)
	}
	s := status(c.doStep3(c.handle, t, h, true, c.places[0], c.places[1], c.places[2], c.places[3]))
	if r.terminate != 0 && statusOK <= s && s <= statusDiscard {
		return r.reached, true, nil
	}
	if r.early == 0 {
		r.reached = t + h
	}
	return r.reached, false, c.check("fmi3DoStep", s)
}

// terminated2 asks an FMU of version 2 whether it discarded the step from t in order to stop, and where.
func (c *instance) terminated2(t float64) bool {
	const lastSuccessfulTime, terminated = 2, 3
	ask := func(name string, question, answer uintptr) bool {
		f := c.function(name)
		return f.address != 0 && status(callC(f.address, c.handle, question, answer)) == statusOK
	}
	if !ask("GetBooleanStatus", terminated, c.places[1]) || c.results.terminate == 0 {
		return false
	}
	if !ask("GetRealStatus", lastSuccessfulTime, c.places[3]) {
		c.results.reached = t
	}
	return true
}

// free ends the instance as far as its status allows. After Fatal, no call is allowed, and the binary stays loaded.
func (c *instance) free() (err error) {
	if c.stepping && c.worst < statusError {
		err = c.call(c.function("Terminate"), c.handle)
	}
	if c.handle != 0 && c.worst < statusFatal {
		callC(c.function("FreeInstance").address, c.handle)
	}
	if c.library != 0 && c.worst < statusFatal {
		err = errors.Join(err, closeLibrary(c.library))
	}
	c.pinned.Unpin()
	c.log.close()
	return err
}

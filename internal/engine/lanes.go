package engine

// Lanes runs code on several memories side by side, on one thread. Each lane
// gets the same bits as a [Machine] of the same code, but for those inside a NaN.
type Lanes struct {
	machine *Machine
	width   int
}

// NewLanes returns lanes that each hold the program's initial memory. The first
// call compiles the code for vectors; where that cannot be done, there is one lane.
func (c *Code) NewLanes() *Lanes {
	if c.lanes != nil {
		if code, err := c.lanes(); err == nil {
			m := code.NewMachine(1)
			return &Lanes{&Machine{native: m, memory: m.Memory()}, m.Lanes()}
		}
	}
	return &Lanes{c.newMachine(1), 1}
}

// Width returns the number of lanes.
func (l *Lanes) Width() int { return l.width }

// Memory returns the slots of all lanes: slot s of lane k is at s·Width + k.
func (l *Lanes) Memory() []float64 { return l.machine.Memory() }

// Run runs the program's Routines[entry] in each lane k for which active has
// bit k set, and leaves the other lanes as they are.
func (l *Lanes) Run(entry int, active uint32) {
	if active&(1<<l.width-1) == 0 {
		return
	}
	if l.width > 1 {
		l.machine.native.Activate(active)
	}
	l.machine.Run(entry)
}

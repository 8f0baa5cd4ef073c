package compile

// Advance writes a step by a rule of the caller's. It moves the working time and
// inputs one step on, runs body, and if the status is then fine, stores them.
func (w *Writer) Advance(body func()) {
	w.moveTo(w.State.StepSize)
	body()
	w.WhenFine(func() { w.storeTime(w.State.StepSize) })
}

// CheckParameters sets the status by the guards, and renews the derived parameters.
func (w *Writer) CheckParameters() { w.checkParameters() }

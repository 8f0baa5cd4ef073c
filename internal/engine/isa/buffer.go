package isa

import "slices"

// Buffer is code in the making, with its labels. Assemblers embed it.
type Buffer struct {
	Code   []byte
	labels []int
	uses   []labelUse
}

type labelUse struct {
	at    int
	label Label
}

// Reserve makes room for about so many instructions.
func (b *Buffer) Reserve(instructions int) { b.Code = slices.Grow(b.Code, 1024+7*instructions) }

// Len returns the number of bytes so far.
func (b *Buffer) Len() int { return len(b.Code) }

// NewLabel returns a label, to be bound once.
func (b *Buffer) NewLabel() Label {
	b.labels = append(b.labels, 0)
	return Label(len(b.labels) - 1)
}

// Bind puts a label at the end of the code so far.
func (b *Buffer) Bind(l Label) { b.labels[l] = len(b.Code) }

// Refer notes that the last four bytes refer to a label.
func (b *Buffer) Refer(l Label) { b.uses = append(b.uses, labelUse{len(b.Code) - 4, l}) }

// Link calls patch for each reference, with the distance from its four bytes to its label.
func (b *Buffer) Link(patch func(word []byte, distance int)) {
	for _, use := range b.uses {
		patch(b.Code[use.at:use.at+4], b.labels[use.label]-use.at)
	}
}

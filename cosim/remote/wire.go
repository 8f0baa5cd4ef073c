package remote

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
)

// The protocol's constants, as docs/protocol.md gives them.
const (
	magic   = "MBSC"
	version = 1

	headerBytes = 8

	mostSignals          = 1 << 16 // inputs, and outputs
	mostNameBytes        = 1024
	mostDescriptionBytes = 16 << 20
	mostErrorBytes       = 4096
)

type role uint16

const (
	roleMaster role = iota + 1
	roleSubsystem
	roleFunction
)

func (r role) String() string {
	if r < roleMaster || r > roleFunction {
		return fmt.Sprintf("role %d", uint16(r))
	}
	return [...]string{"a master", "a subsystem", "a function"}[r-roleMaster]
}

type kind uint32

const (
	kindDescription kind = iota + 1
	kindAdvance
	kindEvaluate
	kindValues
	kindError
)

var little = binary.LittleEndian

func appendGreeting(b []byte, r role) []byte {
	return little.AppendUint16(little.AppendUint16(append(b, magic...), version), uint16(r))
}

func checkGreeting(b []byte, wanted role) error {
	switch theirs, r := little.Uint16(b[4:]), role(little.Uint16(b[6:])); {
	case string(b[:4]) != magic:
		return fmt.Errorf("does not speak the mbs protocol: it began with %q", b)
	case theirs < version: // a later version falls back to this one, or closes
		return fmt.Errorf("speaks version %d of the protocol, and this program version %d", theirs, version)
	case r != wanted:
		return fmt.Errorf("is %v, where %v is needed", r, wanted)
	}
	return nil
}

func checkHeader(header []byte, wanted kind, size int) (kind, int, error) {
	k, length := kind(little.Uint32(header)), int64(little.Uint32(header[4:]))
	switch {
	case k == kindError && length <= mostErrorBytes:
	case k != wanted:
		return 0, 0, fmt.Errorf("broke the protocol: it sent %q where a message of type %d was due", header, wanted)
	case size >= 0 && length != int64(size):
		return 0, 0, fmt.Errorf("broke the protocol: its message of type %d has %d bytes, not %d", k, length, size)
	case length > mostDescriptionBytes:
		return 0, 0, fmt.Errorf("broke the protocol: its message has %d bytes, and the limit is %d", length, mostDescriptionBytes)
	}
	return k, int(length), nil
}

func appendFloats(b []byte, values ...float64) []byte {
	for _, x := range values {
		b = little.AppendUint64(b, math.Float64bits(x))
	}
	return b
}

// takeFloats fills dst from the start of b, and returns the rest.
func takeFloats(dst []float64, b []byte) []byte {
	for i := range dst {
		dst[i] = math.Float64frombits(little.Uint64(b[8*i:]))
	}
	return b[8*len(dst):]
}

func finite(x float64) bool { return x-x == 0 }

// printable keeps a peer's text from steering a terminal.
func printable(text []byte) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, string(text))
}

// description is the first message of a subsystem. A function's has only the counts.
type description struct {
	inputs, outputs []string
	step            float64
	defaults        []float64
}

func appendCounts(b []byte, inputs, outputs int) []byte {
	return little.AppendUint32(little.AppendUint32(b, uint32(inputs)), uint32(outputs))
}

func parseCounts(b []byte) (inputs, outputs int, err error) {
	if len(b) < 8 {
		return 0, 0, errors.New("it is cut short")
	}
	in, out := little.Uint32(b), little.Uint32(b[4:])
	if in > mostSignals || out > mostSignals {
		return 0, 0, fmt.Errorf("it has %d inputs and %d outputs, and the limit is %d of each", in, out, mostSignals)
	}
	return int(in), int(out), nil
}

func (d description) append(b []byte) []byte {
	b = appendFloats(appendFloats(appendCounts(b, len(d.inputs), len(d.outputs)), d.step), d.defaults...)
	for _, name := range slices.Concat(d.inputs, d.outputs) {
		b = append(append(b, name...), '\n')
	}
	return b
}

func parseDescription(b []byte) (description, error) {
	inputs, outputs, err := parseCounts(b)
	if err != nil {
		return description{}, err
	}
	if len(b) < 16+8*inputs {
		return description{}, errors.New("it is cut short")
	}
	numbers := make([]float64, 1+inputs)
	names := strings.SplitN(string(takeFloats(numbers, b[8:])), "\n", inputs+outputs+1)
	if len(names) != inputs+outputs+1 || names[inputs+outputs] != "" {
		return description{}, fmt.Errorf("it must hold %d names, each ended by a line feed", inputs+outputs)
	}
	d := description{inputs: names[:inputs], outputs: names[inputs : inputs+outputs], step: numbers[0], defaults: numbers[1:]}
	return d, d.check()
}

func (d description) check() error {
	if !finite(d.step) || d.step < 0 {
		return fmt.Errorf("its step is %g s", d.step)
	}
	if len(d.defaults) != len(d.inputs) || slices.ContainsFunc(d.defaults, func(x float64) bool { return math.IsInf(x, 0) }) {
		return errors.New("it needs one default for each input, finite or NaN")
	}
	for _, names := range [][]string{d.inputs, d.outputs} {
		if len(names) > mostSignals {
			return fmt.Errorf("it has %d inputs or outputs, and the limit is %d", len(names), mostSignals)
		}
		seen := make(map[string]bool, len(names))
		for _, name := range names {
			if name == "" || len(name) > mostNameBytes || printable([]byte(name)) != name || seen[name] {
				return fmt.Errorf("the name %.100q is empty, repeated, not plain UTF-8 text, or longer than %d bytes", name, mostNameBytes)
			}
			seen[name] = true
		}
	}
	return nil
}

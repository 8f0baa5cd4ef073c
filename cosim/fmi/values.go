package fmi

import (
	"fmt"
	"math"
	"unsafe"
)

// kind is a type of number in the C interface.
type kind struct {
	// name completes the names of the functions that get and set it.
	name string
	real bool
	// store converts x into item i of a C array, unless it is out of range.
	store func(array unsafe.Pointer, i int, x float64) bool
	load  func(array unsafe.Pointer, i int) float64
}

var (
	kinds2 = map[string]*kind{
		"Real": realKind[float64]("Real"), "Boolean": booleanKind[int32](),
		"Integer": integerKind[int32]("Integer"), "Enumeration": integerKind[int32]("Integer"),
	}
	kinds3 = map[string]*kind{
		"Float64": realKind[float64]("Float64"), "Float32": realKind[float32]("Float32"), "Boolean": booleanKind[uint8](),
		"Int8": integerKind[int8]("Int8"), "UInt8": integerKind[uint8]("UInt8"),
		"Int16": integerKind[int16]("Int16"), "UInt16": integerKind[uint16]("UInt16"),
		"Int32": integerKind[int32]("Int32"), "UInt32": integerKind[uint32]("UInt32"),
		"Int64": integerKind[int64]("Int64"), "UInt64": integerKind[uint64]("UInt64"),
		"Enumeration": integerKind[int64]("Int64"),
	}
)

type integer interface {
	int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64
}

func item[T integer | float32 | float64](array unsafe.Pointer, i int) *T {
	return &unsafe.Slice((*T)(array), i+1)[i]
}

func finite(x float64) bool { return x-x == 0 }

func realKind[T float32 | float64](name string) *kind {
	return &kind{
		name: name, real: true,
		store: func(array unsafe.Pointer, i int, x float64) bool {
			*item[T](array, i) = T(x)
			return finite(float64(T(x)))
		},
		load: func(array unsafe.Pointer, i int) float64 { return float64(*item[T](array, i)) },
	}
}

// integerKind rounds to the nearest whole number.
func integerKind[T integer](name string) *kind {
	least, beyond := 0.0, math.Ldexp(1, 8*int(unsafe.Sizeof(T(0))))
	if signed := ^T(0) < 0; signed {
		least, beyond = -beyond/2, beyond/2
	}
	return &kind{
		name: name,
		store: func(array unsafe.Pointer, i int, x float64) bool {
			x = math.Round(x)
			*item[T](array, i) = T(x)
			return least <= x && x < beyond
		},
		load: func(array unsafe.Pointer, i int) float64 { return float64(*item[T](array, i)) },
	}
}

// booleanKind is true for what does not round to zero, and reads as 0 or 1.
func booleanKind[T integer]() *kind {
	return &kind{
		name: "Boolean",
		store: func(array unsafe.Pointer, i int, x float64) bool {
			*item[T](array, i) = 0
			if math.Round(x) != 0 {
				*item[T](array, i) = 1
			}
			return finite(x)
		},
		load: func(array unsafe.Pointer, i int) float64 {
			if *item[T](array, i) != 0 {
				return 1
			}
			return 0
		},
	}
}

// group is the variables of one kind in a list, which one call gets or sets.
type group struct {
	kind       *kind
	function   function
	places     []int // in the list
	references []uint32
	array      []uint64 // room for the widest kind
	arguments  []uintptr
}

// transfer moves the values of a list of variables to or from an instance.
type transfer struct {
	variables []*variable
	groups    []*group
}

// newTransfer prepares the calls of the functions that begin with verb, "Get" or "Set".
func (c *instance) newTransfer(verb string, variables []*variable) (transfer, error) {
	t, byKind := transfer{variables: variables}, map[*kind]*group{}
	for place, v := range variables {
		g := byKind[v.kind]
		if g == nil {
			g = &group{kind: v.kind, function: c.function(verb + v.kind.name)}
			byKind[v.kind], t.groups = g, append(t.groups, g)
		}
		g.places, g.references, g.array = append(g.places, place), append(g.references, v.reference), append(g.array, 0)
	}
	for _, g := range t.groups {
		// FMI 2 lacks the last argument, and C lets a caller pass it all the same.
		count := uintptr(len(g.places))
		g.arguments = []uintptr{c.handle, pin(c, &g.references[0]), count, pin(c, &g.array[0]), count}
	}
	return t, c.missing
}

func (c *instance) set(t transfer, values []float64) error {
	for _, g := range t.groups {
		for i, place := range g.places {
			if !g.kind.store(unsafe.Pointer(&g.array[0]), i, values[place]) {
				return fmt.Errorf("%q is of type %s, and cannot take the value %g", t.variables[place].name, g.kind.name, values[place])
			}
		}
		if err := c.call(g.function, g.arguments...); err != nil {
			return err
		}
	}
	return nil
}

func (c *instance) get(t transfer, values []float64) error {
	for _, g := range t.groups {
		if err := c.call(g.function, g.arguments...); err != nil {
			return err
		}
		for i, place := range g.places {
			if values[place] = g.kind.load(unsafe.Pointer(&g.array[0]), i); !finite(values[place]) {
				return fmt.Errorf("output %q is %g", t.variables[place].name, values[place])
			}
		}
	}
	return nil
}

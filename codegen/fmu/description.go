package fmu

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// variable is a scalar of the FMU. Value references count the time, and then the
// model's inputs, outputs and parameters, as c/instance.h does.
type variable struct {
	reference                       int
	name                            string
	causality, variability, initial string
	start                           *float64
}

// variables lists the FMU's variables. FMI has one namespace where a model has
// two, so an output that is named like an input or a parameter gets "out." before it.
func (e *exporter) variables() []variable {
	l, memory := e.system.Layout(), e.system.Initial()
	taken := map[string]bool{}
	unique := func(name, prefix string) string {
		name = strings.Map(func(r rune) rune {
			if !unicode.IsPrint(r) {
				return '_'
			}
			return r
		}, name)
		for taken[name] {
			name = prefix + name
		}
		taken[name] = true
		return name
	}
	var inputs, outputs, parameters []variable
	for i, name := range l.InputNames {
		inputs = append(inputs, variable{1 + i, unique(name, "in."), "input", "continuous", "", &memory[l.Inputs[i].Value]})
	}
	for i, p := range l.Parameter {
		if !p.Derived {
			parameters = append(parameters, variable{1 + len(l.Input) + len(l.Output) + i, unique(p.Name, "parameter."), "parameter", "tunable", "exact", &memory[l.Parameters[i]]})
		}
	}
	for i, name := range l.OutputNames {
		outputs = append(outputs, variable{1 + len(l.Input) + i, unique(name, "out."), "output", "continuous", "calculated", nil})
	}
	time := variable{name: unique("time", "simulation."), causality: "independent", variability: "continuous"}
	return slices.Concat([]variable{time}, inputs, outputs, parameters)
}

// element is an XML element without text.
type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Children   []*element
}

// add appends a child with attributes, given as names and values. Empty ones are left out.
func (e *element) add(name string, attributes ...string) *element {
	child := &element{XMLName: xml.Name{Local: name}}
	for pair := range slices.Chunk(attributes, 2) {
		if pair[1] != "" {
			child.Attributes = append(child.Attributes, xml.Attr{Name: xml.Name{Local: pair[0]}, Value: pair[1]})
		}
	}
	e.Children = append(e.Children, child)
	return child
}

func (e *element) document() ([]byte, error) {
	text, err := xml.MarshalIndent(e, "", "  ")
	return slices.Concat([]byte(xml.Header), text, []byte("\n")), err
}

// number returns "" for nil.
func number(x *float64) string {
	if x == nil {
		return ""
	}
	return strconv.FormatFloat(*x, 'g', -1, 64)
}

func (e *exporter) addExperiment(root *element) {
	root.add("LogCategories").add("Category", "name", "logStatusError")
	simulation, step := e.system.Simulation(), e.system.Source().Method.Step
	stop := &simulation.Duration
	if *stop == 0 {
		stop = nil
	}
	root.add("DefaultExperiment", "startTime", "0", "stopTime", number(stop), "stepSize", number(new(max(step, simulation.Sample))))
}

// describe2 returns the modelDescription.xml of FMI 2.0.
func (e *exporter) describe2() *element {
	root := new(element).add("fmiModelDescription", "fmiVersion", "2.0", "modelName", cmp.Or(e.system.Layout().Name, e.identifier), "guid", e.token,
		"generationTool", "mbs", "variableNamingConvention", "flat")
	sources := root.add("CoSimulation", "modelIdentifier", e.identifier, "canHandleVariableCommunicationStepSize", "true",
		"canInterpolateInputs", "true", "canNotUseMemoryManagementFunctions", "true",
		"canGetAndSetFMUstate", "true", "canSerializeFMUstate", "true").add("SourceFiles")
	for _, name := range e.compiled() {
		sources.add("File", "name", name)
	}
	e.addExperiment(root)
	list, structure := root.add("ModelVariables"), root.add("ModelStructure")
	var outputs []string
	for i, v := range e.variables() {
		list.add("ScalarVariable", "name", v.name, "valueReference", strconv.Itoa(v.reference),
			"causality", v.causality, "variability", v.variability, "initial", v.initial).add("Real", "start", number(v.start))
		if v.causality == "output" {
			outputs = append(outputs, strconv.Itoa(i+1))
		}
	}
	if len(outputs) == 0 {
		return root
	}
	for _, section := range []string{"Outputs", "InitialUnknowns"} {
		unknowns := structure.add(section)
		for _, index := range outputs {
			unknowns.add("Unknown", "index", index)
		}
	}
	return root
}

// describe3 returns the modelDescription.xml of FMI 3.0.
func (e *exporter) describe3() *element {
	root := new(element).add("fmiModelDescription", "fmiVersion", "3.0", "modelName", cmp.Or(e.system.Layout().Name, e.identifier), "instantiationToken", e.token,
		"generationTool", "mbs", "variableNamingConvention", "flat")
	root.add("CoSimulation", "modelIdentifier", e.identifier, "canHandleVariableCommunicationStepSize", "true",
		"canGetAndSetFMUState", "true", "canSerializeFMUState", "true")
	e.addExperiment(root)
	list, structure := root.add("ModelVariables"), root.add("ModelStructure")
	variables := e.variables()
	for _, v := range variables {
		list.add("Float64", "name", v.name, "valueReference", strconv.Itoa(v.reference),
			"causality", v.causality, "variability", v.variability, "initial", v.initial, "start", number(v.start))
	}
	for _, kind := range []string{"Output", "InitialUnknown"} {
		for _, v := range variables {
			if v.causality == "output" {
				structure.add(kind, "valueReference", strconv.Itoa(v.reference))
			}
		}
	}
	return root
}

// describeBuild returns the buildDescription.xml of FMI 3.0.
func (e *exporter) describeBuild() *element {
	root := new(element).add("fmiBuildDescription", "fmiVersion", "3.0")
	sources := root.add("BuildConfiguration", "modelIdentifier", e.identifier).add("SourceFileSet", "language", "C99")
	for _, name := range e.compiled() {
		sources.add("SourceFile", "name", name)
	}
	return root
}

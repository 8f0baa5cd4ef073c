package fmi

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"mbs/internal/suggest"
	"mbs/internal/textfile"
)

// description is what the importer needs of modelDescription.xml.
type description struct {
	version           int
	token, identifier string
	// The capability flags.
	variableStep, oncePerProcess, interpolates bool

	variables []*variable
	byName    map[string]*variable
}

type variable struct {
	name, causality string
	reference       uint32
	// kind is nil unless the variable is one number.
	kind                 *kind
	continuous, settable bool
	// start is NaN if there is none.
	start float64
}

// element is any of the XML elements that matter, with the attributes of all.
type element struct {
	XMLName     xml.Name
	Name        string `xml:"name,attr"`
	Reference   string `xml:"valueReference,attr"`
	Causality   string `xml:"causality,attr"`
	Variability string `xml:"variability,attr"`
	Initial     string `xml:"initial,attr"`
	Start       string `xml:"start,attr"`
	Children    []struct {
		XMLName xml.Name
		Start   string `xml:"start,attr"`
		Name    string `xml:"name,attr"`
	} `xml:",any"`
}

// identifierPattern keeps the name of the binary inside its folder.
var identifierPattern = regexp.MustCompile(`^\w[\w.-]*$`)

func parseDescription(text []byte) (*description, error) {
	text, err := textfile.Decode(text, mostDescriptionBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", descriptionFile, err)
	}
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	d := &description{byName: map[string]*variable{}}
	if err := d.read(decoder); err != nil {
		line, _ := decoder.InputPos()
		return nil, fmt.Errorf("%s:%d: %w", descriptionFile, line, err)
	}
	if d.identifier == "" {
		return nil, errors.New("the FMU has no Co-Simulation interface, and Model Exchange and Scheduled Execution cannot be imported; export it for Co-Simulation")
	}
	return d, nil
}

func (d *description) read(decoder *xml.Decoder) error {
	for depth := 0; ; {
		token, err := decoder.Token()
		if err == io.EOF {
			return errors.New("there is no fmiModelDescription")
		} else if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.EndElement:
			if depth--; depth == 0 {
				return nil
			}
		case xml.StartElement:
			switch {
			case depth == 0:
				err, depth = d.readRoot(token), 1
			case depth == 2:
				err = d.readVariable(decoder, token)
			case token.Name.Local == "ModelVariables":
				depth = 2
			case token.Name.Local == "CoSimulation":
				err = errors.Join(d.readInterface(token), decoder.Skip())
			default:
				err = decoder.Skip()
			}
			if err != nil {
				return err
			}
		}
	}
}

func attribute(start xml.StartElement, name string) string {
	for _, a := range start.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (d *description) readRoot(start xml.StartElement) error {
	switch version := attribute(start, "fmiVersion"); {
	case start.Name.Local != "fmiModelDescription":
		return fmt.Errorf("the root is <%.50s>, not <fmiModelDescription>", start.Name.Local)
	case strings.HasPrefix(version, "2."):
		d.version, d.token = 2, attribute(start, "guid")
	case strings.HasPrefix(version, "3."):
		d.version, d.token = 3, attribute(start, "instantiationToken")
	default:
		return fmt.Errorf("FMI version %.20q cannot be imported; export the model for FMI 2.0 or 3.0", version)
	}
	return nil
}

func (d *description) readInterface(start xml.StartElement) error {
	flag := func(name string) bool {
		value := strings.TrimSpace(attribute(start, name))
		return value == "true" || value == "1"
	}
	d.variableStep = flag("canHandleVariableCommunicationStepSize")
	d.oncePerProcess = flag("canBeInstantiatedOnlyOncePerProcess")
	d.interpolates = d.version == 2 && flag("canInterpolateInputs")
	if d.identifier = attribute(start, "modelIdentifier"); !identifierPattern.MatchString(d.identifier) {
		return fmt.Errorf("modelIdentifier %.100q is not an identifier", d.identifier)
	}
	return nil
}

func (d *description) readVariable(decoder *xml.Decoder, start xml.StartElement) error {
	var e element
	if err := decoder.DecodeElement(&e, &start); err != nil {
		return err
	}
	reference, err := strconv.ParseUint(strings.TrimSpace(e.Reference), 10, 32)
	if err != nil {
		return fmt.Errorf("variable %.100q: valueReference %.20q is not a whole number of 32 bits", e.Name, e.Reference)
	}
	v := &variable{name: e.Name, causality: e.Causality, reference: uint32(reference), start: parseStart(e.Start)}
	names := []string{e.Name}
	if d.version == 3 {
		v.kind = kinds3[e.XMLName.Local]
	}
	for _, child := range e.Children {
		switch tag := child.XMLName.Local; {
		case d.version == 2 && kinds2[tag] != nil:
			v.kind, v.start = kinds2[tag], parseStart(child.Start)
		case tag == "Dimension":
			v.kind = nil
		case tag == "Alias":
			names = append(names, child.Name)
		}
	}
	v.continuous = v.kind != nil && v.kind.real && (e.Variability == "" || e.Variability == "continuous")
	v.settable = e.Variability != "constant" && e.Causality != "structuralParameter" &&
		(e.Causality == "input" || e.Causality == "parameter" || e.Initial == "exact" || e.Initial == "approx")
	for _, name := range names {
		if name == "" || d.byName[name] != nil {
			return fmt.Errorf("the variable name %.100q is empty or used twice", name)
		}
		d.byName[name] = v
	}
	d.variables = append(d.variables, v)
	return nil
}

func parseStart(text string) float64 {
	switch text = strings.TrimSpace(text); text {
	case "true":
		return 1
	case "false":
		return 0
	}
	if x, err := strconv.ParseFloat(text, 64); err == nil && finite(x) {
		return x
	}
	return math.NaN()
}

// names lists the variables that are numbers and that suit.
func (d *description) names(suits func(*variable) bool) (names []string) {
	for _, v := range d.variables {
		if v.kind != nil && suits(v) {
			names = append(names, v.name)
		}
	}
	return names
}

// find looks up variables that are to serve in a role.
func (d *description) find(names []string, role string, suits func(*variable) bool) ([]*variable, error) {
	found := make([]*variable, len(names))
	for i, name := range names {
		switch found[i] = d.byName[name]; {
		case found[i] == nil:
			return nil, fmt.Errorf("unknown %s %q%s", role, name, suggest.Choices(name, d.names(suits)))
		case found[i].kind == nil:
			return nil, fmt.Errorf("%s %q is a string, an array, a clock or binary; only single numbers and booleans can be used", role, name)
		case !suits(found[i]):
			return nil, fmt.Errorf("variable %q is no %s of the FMU%s", name, role, suggest.Choices(name, d.names(suits)))
		}
	}
	return found, nil
}

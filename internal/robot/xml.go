// Package robot holds what the URDF and MJCF importers share: XML with line
// numbers, poses, inertias, names, and a builder of models at the drawn pose.
package robot

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"mbs/internal/textfile"
)

// The limits on a file with all that it includes.
const (
	MaxSize      = 32 << 20
	mostElements = 500_000
	deepest      = 5000
	longestName  = 500
)

// Element is an XML element. A nil Element stands for one that is absent, and has no attributes.
type Element struct {
	Tag string
	// Position is "file:line".
	Position   string
	Attributes map[string]string
	Children   []*Element
}

// Text returns an attribute, or "" if it is absent.
func (e *Element) Text(key string) string {
	if e == nil {
		return ""
	}
	return e.Attributes[key]
}

// Has reports whether an attribute is present and not blank.
func (e *Element) Has(key string) bool { return strings.TrimSpace(e.Text(key)) != "" }

// All returns the children that have a tag.
func (e *Element) All(tag string) (found []*Element) {
	if e == nil {
		return nil
	}
	for _, child := range e.Children {
		if child.Tag == tag {
			found = append(found, child)
		}
	}
	return found
}

// Child returns the first child that has a tag, or nil.
func (e *Element) Child(tag string) *Element {
	if all := e.All(tag); len(all) > 0 {
		return all[0]
	}
	return nil
}

// Title returns the element's name, or else says what and where it is.
func (e *Element) Title() string {
	if e.Has("name") {
		return fmt.Sprintf("%.100q", e.Text("name"))
	}
	return fmt.Sprintf("<%.40s> on line %s", e.Tag, e.Position[strings.LastIndexByte(e.Position, ':')+1:])
}

// Parser reads the files of one robot, which share the limits. The zero Parser is ready for use.
type Parser struct{ size, elements int }

// Parse returns the root element of a file.
func (p *Parser) Parse(file string, data []byte) (*Element, error) {
	if p.size += len(data); p.size > MaxSize {
		return nil, fmt.Errorf("%s: the robot's files are larger than the limit of %d MiB", file, MaxSize>>20)
	}
	text, err := textfile.Decode(data, MaxSize)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	decoder := xml.NewDecoder(bytes.NewReader(withoutComments(text)))
	open := []*Element{{}}
	for {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if syntax := new(xml.SyntaxError); errors.As(err, &syntax) {
			return nil, fmt.Errorf("%s:%d: this is not well-formed XML: %.200s", file, syntax.Line, syntax.Msg)
		} else if err == io.EOF {
			return nil, fmt.Errorf("%s: the file holds no XML element", file)
		} else if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, line, err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			e, parent := newElement(token, fmt.Sprintf("%s:%d", file, line)), open[len(open)-1]
			parent.Children, open = append(parent.Children, e), append(open, e)
			switch p.elements++; {
			case p.elements > mostElements:
				return nil, fmt.Errorf("%s: there are more elements than the limit of %d", e.Position, mostElements)
			case len(open) > deepest+1:
				return nil, fmt.Errorf("%s: elements are nested deeper than the limit of %d", e.Position, deepest)
			case len(e.Text("name")) > longestName:
				return nil, fmt.Errorf("%s: the name is longer than the limit of %d bytes", e.Position, longestName)
			case strings.Contains(token.Name.Space, "xacro") && e.Tag != "property":
				return nil, fmt.Errorf("%s: <xacro:%.40s>: %s", e.Position, e.Tag, xacroAdvice)
			}
		case xml.EndElement:
			if open = open[:len(open)-1]; len(open) == 1 {
				return open[0].Children[0], nil
			}
		}
	}
}

const xacroAdvice = "this is a xacro template, not yet a robot; expand it first, as in: xacro robot.urdf.xacro > robot.urdf"

func newElement(token xml.StartElement, position string) *Element {
	e := &Element{Tag: token.Name.Local, Position: position, Attributes: make(map[string]string, len(token.Attr))}
	for _, a := range token.Attr {
		if a.Name.Space == "" {
			e.Attributes[a.Name.Local] = a.Value
		}
	}
	return e
}

// withoutComments keeps only the line ends of comments and declarations. Robot files
// often have "--" in a comment, or declare an encoding that they have since lost.
func withoutComments(text []byte) []byte {
	kept := make([]byte, 0, len(text))
	for {
		i := bytes.IndexByte(text, '<')
		if i < 0 {
			return append(kept, text...)
		}
		kept, text = append(kept, text[:i]...), text[i:]
		end := ""
		for _, marks := range [][2]string{{"<!--", "-->"}, {"<?", "?>"}, {"<![CDATA[", "]]>"}} {
			if bytes.HasPrefix(text, []byte(marks[0])) {
				end = marks[1]
			}
		}
		if end == "" {
			kept, text = append(kept, '<'), text[1:]
			continue
		}
		inside, rest, closed := bytes.Cut(text, []byte(end))
		if !closed {
			return append(kept, text...)
		}
		kept, text = append(kept, bytes.Repeat([]byte("\n"), bytes.Count(inside, []byte("\n")))...), rest
	}
}

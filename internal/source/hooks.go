package source

import (
	"strings"

	"mbs/model"
)

// Hook is a Go function of the model, which the user of the code must supply.
type Hook struct {
	Name
	Results int
}

// findHooks makes one hook of all the uses of a function. Where subassemblies
// define several functions of one name, each use gets a hook of its own.
func (u *Unit) findHooks(m *model.Model) {
	definitions := map[string]int{}
	countFunctions(m, definitions, map[*model.Model]bool{})
	var names []string
	numbers := map[string]int{}
	for _, f := range u.Program.Functions {
		name := f.Name[:strings.LastIndexByte(f.Name, '#')]
		if definitions[name] > 1 {
			name = f.Name
		}
		number, known := numbers[name]
		if !known {
			number, numbers[name] = len(names), len(names)
			names = append(names, name)
			u.Hooks = append(u.Hooks, Hook{Results: f.Results.Len / (1 + f.Arguments.Len)})
		}
		u.hookOf = append(u.hookOf, number)
	}
	for i, name := range identify(names) {
		u.Hooks[i].Name = name
	}
}

func countFunctions(m *model.Model, definitions map[string]int, seen map[*model.Model]bool) {
	if m == nil || seen[m] {
		return
	}
	seen[m] = true
	for i := range m.Functions {
		definitions[m.Functions[i].Name]++
	}
	for i := range m.Subassemblies {
		countFunctions(m.Subassemblies[i].Include, definitions, seen)
	}
}

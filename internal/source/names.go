package source

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Name is a name from the model, with identifiers that stand for it. Each is unique in its list.
type Name struct {
	Text string
	// ID has ASCII letters, digits and single underscores. Camel has no underscores.
	ID, Camel string
}

const longestID = 32

var (
	word       = regexp.MustCompile(`[A-Za-z0-9]+`)
	goodPrefix = regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z0-9]+)*$`)
	notPlain   = regexp.MustCompile(`[^A-Za-z0-9 ._,;'()\[\]+-]`)
)

// reserved holds the keywords of the five languages, the names that a file or package
// of the generated code would hide from that code itself, and the MATLAB class's methods.
var reserved = strings.Fields(`alignas alignof and and_eq arma armadillo as asm assert async auto await bitand bitor bool
	break case catch chan char class classdef compl concept const const_cast constexpr continue decltype def default defer del
	delete do double dynamic_cast elif else elseif end enum except explicit export extern fallthrough false features finally
	float for friend from func function global go goto if import in init inline int interface is lambda long main map math
	mutable namespace new noexcept nonlocal not not_eq nullptr numpy operator or or_eq os otherwise package parfor pass
	persistent private protected public raise random range register reinterpret_cast requires return select short signed
	sizeof spmd static static_assert static_cast std stddef stdint stdio stdlib string struct switch sys template this
	thread_local throw time true try type typedef typeid typename union unsigned until using var virtual void volatile while
	with xor xor_eq yield
	input output outputs parameter refresh reset set_input set_parameter set_parameters set_step_size step step_size step_to
	run errno linux unix stdin stdout stderr abc ast collections copy ctypes datetime io json numbers pickle platform re signal types warnings
	abs acos all any asin atan2 ceil cos cosh eps error exp find floor handle log max min numel sin sinh size sqrt tan tanh warning zeros`)

// CheckPrefix reports whether a name can be a [Unit.Prefix].
func CheckPrefix(name string) error {
	switch {
	case !goodPrefix.MatchString(name) || len(name) > longestID:
		return fmt.Errorf("the name %.80q must be up to %d lower-case letters, digits and single underscores, and begin with a letter", name, longestID)
	case slices.Contains(reserved, name):
		return fmt.Errorf("the name %q is taken in one of the languages; try %q", name, name+"_model")
	}
	return nil
}

// defaultPrefix ends in "model", which keeps it apart from keywords and libraries.
func defaultPrefix(name string) string {
	prefix := strings.TrimLeft(strings.ToLower(identifier(name))+"_model", "_0123456789")
	return strings.Replace(prefix, "model_model", "model", 1)
}

func identifier(text string) string {
	id := strings.Join(word.FindAllString(text, longestID), "_")
	return strings.TrimRight(id[:min(len(id), longestID)], "_")
}

func camel(id string) string {
	return strings.ReplaceAll(word.ReplaceAllStringFunc(id, func(w string) string { return strings.ToUpper(w[:1]) + w[1:] }), "_", "")
}

// identify numbers the later ones of names that would get the same identifier.
func identify(texts []string) []Name {
	ids, camels := map[string]int{}, map[string]int{}
	unique := func(taken map[string]int, base, separator string) string {
		id := base
		for taken[id] > 0 {
			taken[base]++
			id = base + separator + strconv.Itoa(taken[base])
		}
		taken[id] = 1
		return id
	}
	names := make([]Name, len(texts))
	for i, text := range texts {
		id := identifier(text)
		if id == "" {
			id = "unnamed"
		}
		names[i] = Name{text, unique(ids, id, "_"), unique(camels, camel(id), "")}
	}
	return names
}

// plain returns text that is safe inside a comment of any of the languages.
func plain(text string) string {
	return strings.TrimSpace(notPlain.ReplaceAllString(text, "_"))
}

// quoteC escapes in octal, which ends after three digits, and breaks up trigraphs.
func quoteC(text string) string {
	quoted := []byte{'"'}
	for _, c := range []byte(text) {
		switch {
		case c == '"' || c == '\\' || c == '?':
			quoted = append(quoted, '\\', c)
		case c < ' ' || c > '~':
			quoted = fmt.Appendf(quoted, `\%03o`, c)
		default:
			quoted = append(quoted, c)
		}
	}
	return string(append(quoted, '"'))
}

// quoteMATLAB spells out the bytes of any text that is not printable ASCII, as there are no escapes.
func quoteMATLAB(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return fmt.Sprintf("native2unicode(uint8(%d), 'UTF-8')", []byte(text))
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

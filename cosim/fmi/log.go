package fmi

import (
	"fmt"
	"log"
	"math"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
	"unsafe"
)

const mostMessageBytes = 4096

// A process can make few callbacks, so all instances share them, and pass their id as the environment.
var (
	loggers      sync.Map
	lastLoggerID atomic.Uintptr
)

// logger receives one instance's messages, from any thread.
type logger struct {
	id      uintptr
	forward func(string)
	// owner keeps what C points to alive until it is freed, even if the user drops the FMU.
	owner *instance

	mutex sync.Mutex
	// complaint is the present call's last message of a status worse than Warning.
	complaint string
}

func newLogger(owner *instance, forward func(string)) *logger {
	l := &logger{id: lastLoggerID.Add(1), forward: forward, owner: owner}
	loggers.Store(l.id, l)
	return l
}

func (l *logger) close() { loggers.Delete(l.id) }

// reason returns the last complaint, once, as the end of an error.
func (l *logger) reason() (reason string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.complaint != "" {
		reason, l.complaint = ": "+l.complaint, ""
	}
	return reason
}

// overruled ends a call that succeeded. What it complained of is no reason for a later failure,
// but must not pass unseen.
func (l *logger) overruled(function string) {
	if reason := l.reason(); reason != "" && l.forward == nil {
		log.Printf("an FMU's %s succeeded, but logged an error%s", function, reason)
	}
}

// printable keeps an FMU's text on one line, and from steering a terminal.
func printable(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text))
}

func deliver(id uintptr, s status, message string) {
	found, _ := loggers.Load(id)
	l, ok := found.(*logger)
	if !ok {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if message = printable(message); s > statusWarning {
		l.complaint = message
	}
	if l.forward != nil {
		l.forward(s.String() + ": " + message)
	}
}

// goString copies a C string.
func goString(p *byte) string {
	if p == nil {
		return ""
	}
	n := 0
	for n < mostMessageBytes && *(*byte)(unsafe.Add(unsafe.Pointer(p), n)) != 0 {
		n++
	}
	return string(unsafe.Slice(p, n))
}

var conversionPattern = regexp.MustCompile(`%([-+ #0]*\d{0,3}(?:\.\d{0,3})?)(hh|h|ll|l|z|j|t)?(.)`)

// expand does the work of printf, whose arguments arrive in two queues: words and floats.
// From the first conversion that it cannot follow, it leaves the format as it is.
func expand(format string, words []uint64, floats []float64, text func(address uint64) string) string {
	lost := false
	return conversionPattern.ReplaceAllStringFunc(format, func(conversion string) string {
		parts := conversionPattern.FindStringSubmatch(conversion)
		flags, wide, verb := "%"+parts[1], parts[2] != "" && parts[2][0] != 'h', parts[3]
		switch {
		case lost:
		case verb == "%":
			return "%"
		case strings.Contains("eEfFgG", verb) && len(floats) > 0:
			x := floats[0]
			if floats = floats[1:]; !strings.Contains(flags, ".") {
				flags += ".6"
			}
			return fmt.Sprintf(flags+verb, x)
		case strings.Contains("diuxXocps", verb) && len(words) > 0:
			word := words[0]
			words = words[1:]
			return expandWord(flags, verb, word, wide, text)
		}
		lost = true
		return conversion
	})
}

func expandWord(flags, verb string, word uint64, wide bool, text func(address uint64) string) string {
	signed, unsigned := int64(word), word
	if !wide {
		signed, unsigned = int64(int32(word)), word&math.MaxUint32
	}
	switch verb {
	case "s":
		return fmt.Sprintf(flags+"s", text(word))
	case "p":
		return fmt.Sprintf("%#x", word)
	case "d", "i":
		return fmt.Sprintf(flags+"d", signed)
	case "u":
		verb = "d"
	}
	return fmt.Sprintf(flags+verb, unsigned)
}

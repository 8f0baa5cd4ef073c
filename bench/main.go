// Bench runs mbs and its peers on the same problems, and reports the figures.
//
//	go run ./bench                   everything; rewrites docs/performance.md and its plot
//	go run ./bench -only steps,batch some parts; prints them, and leaves the page alone
//
// That page gives the problems and the method, and says how to add an integrator.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mbs/internal/suggest"
)

// A part measures one subject, and adds it to the report.
type part struct {
	name string
	run  func(*bench) error
}

var parts = []part{
	{"steps", (*bench).steps},
	{"answer", (*bench).answer},
	{"precision", (*bench).precision},
	{"chains", (*bench).chains},
	{"setup", (*bench).setup},
	{"singular", (*bench).singular},
	{"batch", (*bench).batch},
	{"threads", (*bench).threads},
}

// bench is one run.
type bench struct {
	// root is the repository, and plot the file to draw in.
	root, plot string
	sizes      []int
	peers      []*contender
	// guests are the user's own, which join the plot.
	guests []*contender
	report
}

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(arguments []string) (err error) {
	if len(arguments) == 2 && arguments[0] == setUpCommand {
		return setUpOnce(arguments[1])
	}
	b := &bench{guests: slices.Clone(registered)}
	var partNames, peerNames []string
	for _, p := range parts {
		partNames = append(partNames, p.name)
	}
	for _, r := range recipes {
		peerNames = append(peerNames, r.name)
	}
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	flags.Func("only", "run only these `parts`: "+strings.Join(partNames, ","), choose(&partNames))
	flags.Func("peers", "run only these `peers`, or none: "+strings.Join(peerNames, ","), choose(&peerNames))
	largest := flags.Int("loops", slices.Max(sizes), "leave out four-bars of more than `N` loops")
	flags.Func("with", "add an outside program to the plot, as `name=command`; may be repeated", func(text string) error {
		guest, err := parseGuest(text)
		b.guests = append(b.guests, guest)
		return err
	})
	if err := flags.Parse(arguments); err != nil || flags.NArg() > 0 {
		return errors.New("expected flags only; try -help")
	}
	if b.sizes = slices.DeleteFunc(slices.Clone(sizes), func(n int) bool { return n > *largest }); len(b.sizes) == 0 {
		return fmt.Errorf("-loops must be at least %d", sizes[0])
	}
	if b.root, err = findRoot(); err != nil {
		return err
	}
	whole := flags.NFlag() == 0 && len(b.guests) == 0
	if b.plot = filepath.Join(b.root, "out", plotName); whole {
		b.plot = filepath.Join(b.root, "docs", plotName)
	}
	if err := b.preparePeers(peerNames); err != nil {
		return err
	}
	for _, p := range parts {
		if slices.Contains(partNames, p.name) {
			start := time.Now()
			if err := p.run(b); err != nil {
				return fmt.Errorf("%s: %w", p.name, err)
			}
			log.Printf("%s took %.1f s", p.name, time.Since(start).Seconds())
		}
	}
	fmt.Print(b.markdown())
	if !whole {
		return nil
	}
	return rewrite(filepath.Join(b.root, "docs", "performance.md"), b.markdown())
}

// choose returns a flag that narrows a list of names.
func choose(names *[]string) func(string) error {
	known := *names
	return func(text string) error {
		if *names = strings.Split(text, ","); text == "none" {
			*names = nil
		}
		for _, name := range *names {
			if !slices.Contains(known, name) {
				return fmt.Errorf("unknown name %q%s", name, suggest.Choices(name, known))
			}
		}
		return nil
	}
}

func findRoot() (string, error) {
	folder, err := os.Getwd()
	for ; err == nil; folder = filepath.Dir(folder) {
		if _, missing := os.Stat(filepath.Join(folder, "bench", "peers")); missing == nil {
			return folder, nil
		}
		if folder == filepath.Dir(folder) {
			err = errors.New("run this inside the repository")
		}
	}
	return "", err
}

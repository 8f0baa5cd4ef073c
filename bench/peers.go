package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A recipe builds a peer from a folder of peers/.
type recipe struct {
	name, source string
	// packages come from conda-forge. Without them, Debian's are needed.
	packages, debian string
	// In flags, {env} is where the packages are. A program that shares Eigen's
	// objects with a prebuilt library must keep to that library's instruction set.
	flags     string
	mostLoops int
}

const paper = "paper-klu"

var recipes = []recipe{
	{paper, "paper_cpp/klu.cpp", "", "libsuitesparse-dev", "-O3 -march=native -lklu", math.MaxInt},
	{"paper-dense", "paper_cpp/dense.cpp", "", "libarmadillo-dev", "-O3 -march=native -larmadillo", 500},
	{"mujoco", "mujoco/main.cpp", "libmujoco=3.6.0", "", "-O2 -lmujoco", 500},
	{"mujoco-3.12", "mujoco/main.cpp", "libmujoco=3.12.0", "", "-O2 -lmujoco", 19},
	{"pinocchio", "pinocchio/main.cpp", "libpinocchio=3.9.0 eigen=5.0.1", "",
		"-O2 -w -DPINOCCHIO_ENABLE_TEMPLATE_INSTANTIATION -isystem{env}/include/eigen3 -lpinocchio_default", 100},
	{"simbody", "simbody/main.cpp", "simbody=3.8", "",
		"-O2 -std=c++20 -isystem{env}/include/simbody -lSimTKsimbody -lSimTKmath -lSimTKcommon", 100},
	{"chrono", "chrono/main.cpp", "chrono=10.0.0 eigen=5.0.1", "",
		"-O2 -fopenmp -isystem{env}/include/eigen3 -isystem{env}/include/chrono/collision/bullet -lChrono_core", 500},
}

// preparePeers builds the named peers. One that cannot be built is reported and left out.
func (b *bench) preparePeers(names []string) error {
	folder := filepath.Join(b.root, "bench", "peers")
	settings, err := readSettings(filepath.Join(folder, "settings.json"))
	if err != nil {
		return err
	}
	for _, r := range recipes {
		if !slices.Contains(names, r.name) {
			continue
		}
		binary, err := r.build(folder)
		if err != nil {
			log.Printf("%s is left out; it needs g++ and %s: %v", r.name, cmp.Or(r.debian, "micromamba"), err)
			b.missing = append(b.missing, r.name)
			continue
		}
		peer := &contender{name: r.name, tuned: map[string]heat{}, mostLoops: r.mostLoops}
		for problem, words := range settings[strings.Replace(r.name, "paper-dense", paper, 1)] {
			peer.tuned[problem] = tunedHeat(binary, problem, strings.Fields(words))
		}
		peer.entrant = peer.tuned["fourbar-1e-4"].entrant
		b.peers = append(b.peers, peer)
	}
	return nil
}

// peer returns a peer, which has no settings if it is not in this run.
func (b *bench) peer(name string) *contender {
	if i := slices.IndexFunc(b.peers, func(c *contender) bool { return c.name == name }); i >= 0 {
		return b.peers[i]
	}
	return &contender{name: name}
}

// readSettings returns the peers' settings, by peer and problem.
func readSettings(path string) (settings map[string]map[string]string, err error) {
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &settings)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return settings, nil
}

func tunedHeat(binary, problem string, settings []string) heat {
	h := heat{outside([]string{binary}, settings), fourBar(2)}
	if strings.HasPrefix(problem, "chain") {
		h.trial = chain(10)
	}
	for _, setting := range settings {
		if k, found := strings.CutPrefix(setting, "k="); found {
			h.trial.PerSample, _ = strconv.Atoi(k)
		}
	}
	return h
}

// build returns the peer's program from the cache, and makes it if its sources have changed.
func (r recipe) build(folder string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	cache = filepath.Join(cache, "mbs-peers")
	source, env, compiler := filepath.Join(folder, r.source), filepath.Join(cache, r.name), cmp.Or(os.Getenv("CXX"), "g++")
	key := fmt.Append(nil, r.packages, r.flags, compiler, processorName())
	headers, _ := filepath.Glob(filepath.Join(filepath.Dir(source), "*.h"))
	for _, path := range append(headers, source, filepath.Join(folder, "bench.h")) {
		text, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		key = append(key, text...)
	}
	binary := filepath.Join(cache, "bin", fmt.Sprintf("%s-%.6x", r.name, sha256.Sum256(key)))
	if _, err := os.Stat(binary); err == nil {
		return binary, nil
	}

	log.Printf("building %s, once", r.name)
	if err := os.MkdirAll(filepath.Dir(binary), 0o755); err != nil {
		return "", err
	}
	command := []string{compiler, "-std=c++17", "-DNDEBUG", source, "-o", binary + ".part"}
	if r.packages != "" {
		command = append(command, "-isystem"+env+"/include", "-L"+env+"/lib", "-Wl,-rpath,"+env+"/lib")
		if _, err := os.Stat(filepath.Join(env, "include")); err != nil {
			create := []string{"micromamba", "create", "-y", "-q", "-p", env, "-c", "conda-forge"}
			if _, err := execute(append(create, strings.Fields(r.packages)...)); err != nil {
				return "", err
			}
		}
	}
	for _, flag := range strings.Fields(r.flags) {
		command = append(command, strings.ReplaceAll(flag, "{env}", env))
	}
	if _, err := execute(command); err != nil {
		return "", err
	}
	return binary, os.Rename(binary+".part", binary)
}

// execute runs a command on one thread, and returns its standard output even if it fails.
func execute(words []string) ([]byte, error) {
	command := exec.Command(words[0], words[1:]...)
	command.Env = append(os.Environ(), "OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1", "GOMAXPROCS=1")
	output, err := command.Output()
	if exit := new(exec.ExitError); errors.As(err, &exit) {
		err = fmt.Errorf("%s: %w: %.500s", filepath.Base(words[0]), err, bytes.TrimSpace(exit.Stderr))
	}
	return output, err
}

// outside returns the entrant for a program with the command line of peers/bench.h.
func outside(command, settings []string) entrant {
	return func(t trial) result {
		problem := "fourbar"
		if t.Chain {
			problem = "chain"
		}
		output, err := execute(slices.Concat(command, []string{problem, strconv.Itoa(t.N)}, settings, []string{
			fmt.Sprint("k=", t.PerSample), fmt.Sprint("duration=", t.Duration), fmt.Sprint("budget=", t.Budget), fmt.Sprint("giveup=", lost),
		}))
		output = bytes.TrimSpace(output)
		r := result{Step: t.Step(), Duration: t.Duration, Seconds: math.NaN(), TipError: math.NaN(), EnergyDrift: math.NaN()}
		if unreadable := json.Unmarshal(output[bytes.LastIndexByte(output, '\n')+1:], &r); unreadable != nil {
			return failed(cmp.Or(err, fmt.Errorf("its last line is not the JSON of a result: %w", unreadable)))
		}
		if r.Failure != "" {
			err = errors.New(r.Failure)
		}
		if err != nil {
			return failed(err)
		}
		return r
	}
}

// parseGuest reads "name=command argument...".
func parseGuest(text string) (*contender, error) {
	name, command, _ := strings.Cut(text, "=")
	words := strings.Fields(command)
	if name == "" || len(words) == 0 {
		return nil, errors.New("expected name=command")
	}
	_, err := exec.LookPath(words[0])
	return &contender{name: name, entrant: outside(words, nil)}, err
}

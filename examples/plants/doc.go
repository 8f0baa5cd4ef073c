// Package plants holds model files that are wired from components, and their tests.
// docs/plants.md describes them. Run one with
//
//	go run ./mbs run examples/plants/hydraulic-crane.yaml
package plants

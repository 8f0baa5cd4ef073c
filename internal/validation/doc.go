// Package validation holds only tests. They compare whole simulations of random
// mechanisms with the laws of mechanics; docs/validation.md describes them.
package validation

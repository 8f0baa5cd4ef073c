//go:build !amd64

package linalg

func vectorKinds() []tileKind { return nil }

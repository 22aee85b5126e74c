//go:build !linux

package view

func adviseHugePages([]byte) {}

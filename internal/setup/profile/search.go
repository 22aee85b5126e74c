package profile

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/idem/idem/internal/base/safefile"
	"github.com/idem/idem/internal/setup/env"
)

const extension = ".yaml"

// setting returns the file or directory that the environment names, and whether it allows a profile at all.
func setting() (place string, allowed bool) {
	place = env.Profile.Text()
	return place, !strings.EqualFold(place, "none")
}

// usualDirectories lists where profiles are sought by default: the user's own, then the installation's.
func usualDirectories() (directories []string) {
	if config, err := os.UserConfigDir(); err == nil {
		directories = append(directories, filepath.Join(config, "idem", "profiles"))
	}
	if root := env.Root.Text(); root != "" {
		directories = append(directories, filepath.Join(root, "share", "idem", "profiles"))
	}
	return directories
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func ownName(h Hardware) string { return h.Signature() + "." + NodeName() + extension }

// find returns the path of the profile for this node, or "".
func find(hardware func() Hardware) (string, error) {
	place, allowed := setting()
	switch {
	case !allowed:
		return "", nil
	case place == "":
		for _, directory := range usualDirectories() {
			if path, _ := findIn(directory, hardware); path != "" { // A node need not be tuned.
				return path, nil
			}
		}
		return "", nil
	case isDirectory(place):
		return findIn(place, hardware)
	}
	return place, nil
}

// findIn prefers the node's own profile to that of another of its kind.
func findIn(directory string, hardware func() Hardware) (string, error) {
	listing, err := os.Open(directory)
	if err != nil {
		return "", err
	}
	defer listing.Close()
	h := hardware()
	own := filepath.Join(directory, ownName(h))
	if _, err := os.Stat(own); err == nil {
		return own, nil
	}
	names, err := listing.Readdirnames(-1)
	if err != nil {
		return "", err
	}
	prefix := h.Signature() + "."
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, prefix) || !strings.HasSuffix(name, extension) })
	if len(names) == 0 {
		return "", fmt.Errorf("%s has no profile for this kind of node (%s)", directory, h.Signature())
	}
	return filepath.Join(directory, slices.Min(names)), nil
}

// Destination returns the file for this node's profile, and makes its directory. The place is a
// directory if it is one, or lacks a YAML extension. Without a place it is where runs will look.
func Destination(place string, h Hardware) (string, error) {
	if place == "" {
		named, allowed := setting()
		usual := usualDirectories()
		switch {
		case !allowed || (named == "" && len(usual) == 0):
			return "", errors.New("there is no place for the profile: give --profile, or set IDEM_PROFILE to a directory")
		case named == "":
			named = usual[0]
		}
		place = named
	}
	if isDirectory(place) || !slices.Contains([]string{extension, ".yml"}, strings.ToLower(filepath.Ext(place))) {
		place = filepath.Join(place, ownName(h))
	} else if text, _ := safefile.ReadSmall(place, maxBytes); len(text) > 0 && !bytes.Contains(text, []byte(format)) {
		return "", fmt.Errorf("%s: this is not a profile, so it will not be replaced", place)
	}
	return place, os.MkdirAll(filepath.Dir(place), 0o777)
}

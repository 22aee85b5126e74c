package harness

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A tree is copied for every candidate, so it must be small.
const mostBytes, mostFiles = 1 << 30, 100_000

type entry struct {
	name string
	fs.FileInfo
}

// copyTree keeps the files' times, so that make rebuilds no more than it must.
func copyTree(ctx context.Context, to, from string, leftOut []string) error {
	from, err := resolve(from)
	if err != nil {
		return err
	}
	entries, err := list(from, leftOut)
	for _, e := range entries {
		err = errors.Join(err, ctx.Err())
		if err != nil {
			break
		}
		switch target := filepath.Join(to, e.name); {
		case e.IsDir():
			err = os.MkdirAll(target, 0o777)
		case e.Mode().IsRegular():
			err = copyFile(target, filepath.Join(from, e.name), e)
		case e.Mode()&fs.ModeSymlink != 0:
			err = copyLink(target, from, e.name)
		}
	}
	return err
}

func resolve(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

func list(root string, leftOut []string) (entries []entry, err error) {
	var skipped []fs.FileInfo
	for _, path := range leftOut {
		if info, err := os.Stat(path); err == nil {
			skipped = append(skipped, info)
		}
	}
	var size int64
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := d.Info()
		switch {
		case err != nil:
			return err
		case d.IsDir() && (d.Name() == ".git" || slices.ContainsFunc(skipped, func(other fs.FileInfo) bool { return os.SameFile(info, other) })):
			return fs.SkipDir
		}
		entries, size = append(entries, entry{name, info}), size+info.Size()
		if size > mostBytes || len(entries) > mostFiles {
			return fmt.Errorf("more than %d MiB or %d files are too much to copy for each candidate; keep large data outside, behind a link", mostBytes>>20, mostFiles)
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", root, err)
	}
	return entries, nil
}

func copyFile(to, from string, info fs.FileInfo) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close(), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// copyLink makes a link that led into the tree lead into the copy, and any other lead where it did.
func copyLink(to, root, name string) error {
	path := filepath.Join(root, name)
	target, err := filepath.EvalSymlinks(path)
	if err != nil { // It dangles, perhaps until the build.
		target, err = os.Readlink(path)
		if err != nil {
			return err
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
	}
	if inside, err := filepath.Rel(root, target); err == nil && filepath.IsLocal(inside) {
		target, _ = filepath.Rel(filepath.Dir(name), inside) // Both are local.
	}
	return os.Symlink(target, to)
}

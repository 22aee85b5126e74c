package c

import (
	"bytes"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/idem/idem/internal/tune/rewrite"
)

//go:embed prelude/cuda.h
var cudaPrelude []byte

var (
	launch  = regexp.MustCompile(`<<\s*<[^;]*?>>\s*>`)
	notLine = regexp.MustCompile(`[^\r\n]`)
)

// cudaFlags make clang read CUDA as C++. It sees the files with blanks for the <<<…>>> of their launches, so at the same offsets.
func (l *loader) cudaFlags(scratch string, files []rewrite.File) ([]string, error) {
	prelude := filepath.Join(scratch, "cuda.h")
	if err := os.WriteFile(prelude, cudaPrelude, 0o666); err != nil {
		return nil, err
	}
	flags := []string{"-x", "c++", "-include", prelude, "-idirafter", filepath.Join(cudaHome(), "include")}
	for k, f := range files {
		if !launch.Match(f.Text) {
			continue
		}
		blanked := launch.ReplaceAllFunc(f.Text, func(text []byte) []byte {
			return notLine.ReplaceAllFunc(text, func(character []byte) []byte { return bytes.Repeat([]byte(" "), len(character)) })
		})
		path := filepath.Join(scratch, fmt.Sprint(k))
		if err := os.WriteFile(path, blanked, 0o666); err != nil {
			return nil, err
		}
		l.files[path] = l.open(absolute(f.Name))
		flags = append(flags, "-Xclang", "-remap-file", "-Xclang", absolute(f.Name)+";"+path)
	}
	return flags, nil
}

func cudaHome() string {
	if home := os.Getenv("CUDA_HOME"); home != "" {
		return home
	}
	if nvcc, err := exec.LookPath("nvcc"); err == nil {
		return filepath.Dir(filepath.Dir(nvcc))
	}
	return "/usr/local/cuda"
}

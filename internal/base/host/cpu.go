package host

import (
	"bufio"
	"cmp"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// CPU describes a node's processors, whichever of them this process may use. Only Linux tells more than their count.
type CPU struct {
	// Model is the same for all processors of one kind, whatever their clock. It may be empty.
	Model string
	Count int
	// Caches are those of the first processor.
	Caches []Cache
}

// A Cache has zeros for what is not known.
type Cache struct {
	Level, KiB   int
	Instructions bool // it holds no data
}

// ThisCPU describes this node.
func ThisCPU() CPU { return linux{os.DirFS("/")}.cpu() }

func (l linux) cpu() CPU {
	const cpus = "sys/devices/system/cpu/"
	present, _ := fs.Glob(l.root, cpus+"cpu[0-9]*") // The patterns are valid.
	sizes, _ := fs.Glob(l.root, cpus+"cpu0/cache/index*/size")
	c := CPU{Model: l.cpuModel(), Count: cmp.Or(len(present), runtime.NumCPU())}
	for _, size := range sizes {
		word := func(name string) string { return strings.TrimSpace(l.text(path.Join(path.Dir(size), name))) }
		level, _ := strconv.Atoi(word("level"))
		kib, _ := strconv.Atoi(strings.TrimSuffix(word("size"), "K"))
		c.Caches = append(c.Caches, Cache{Level: level, KiB: kib, Instructions: word("type") == "Instruction"})
	}
	return c
}

// cpuModel stops at the first entry of cpuinfo, since the kernel is slow to write them all.
func (l linux) cpuModel() string {
	file, err := l.root.Open("proc/cpuinfo")
	if err != nil {
		return ""
	}
	defer file.Close()
	var parts []string
	lines := bufio.NewScanner(file)
	for lines.Scan() && lines.Text() != "" {
		key, value, _ := strings.Cut(lines.Text(), ":")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		switch key {
		case "model name":
			parts = slices.Insert(parts, 0, value)
		case "cpu family", "model", "CPU implementer", "CPU part":
			parts = append(parts, key+" "+value)
		}
	}
	return strings.Join(parts, ", ")
}

package profile

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/idem/idem/internal/kernel"
)

// Hardware is what makes a kind of node. It leaves out what differs between the jobs
// on one node, such as the CPUs that a process may use.
type Hardware struct {
	Platform string `yaml:"platform"`
	CPU      string `yaml:"cpu"`
	CPUs     int    `yaml:"cpus"`
	Caches   string `yaml:"caches"`
	Kernels  string `yaml:"kernels"`
}

// ThisHardware describes this node, when it runs the given kernels.
func ThisHardware(set *kernel.Set) Hardware { return hardwareIn(os.DirFS("/"), set.Name) }

// hardwareIn reads Linux's files under root, and makes do where they are missing.
func hardwareIn(root fs.FS, kernels string) Hardware {
	const cpus = "sys/devices/system/cpu/"
	present, _ := fs.Glob(root, cpus+"cpu[0-9]*") // The patterns are valid.
	sizes, _ := fs.Glob(root, cpus+"cpu0/cache/index*/size")
	for k, path := range sizes {
		size, _ := fs.ReadFile(root, path)
		sizes[k] = strings.TrimSpace(string(size))
	}
	return Hardware{
		Platform: runtime.GOOS + "/" + runtime.GOARCH, CPU: cmp.Or(firstCPU(root), "unknown"),
		CPUs: cmp.Or(len(present), runtime.NumCPU()), Caches: strings.Join(sizes, " "), Kernels: kernels,
	}
}

// firstCPU stops at the first entry of cpuinfo, since the kernel is slow to write them all.
func firstCPU(root fs.FS) string {
	file, err := root.Open("proc/cpuinfo")
	if err != nil {
		return ""
	}
	defer file.Close()
	var parts []string
	for lines := bufio.NewScanner(file); lines.Scan() && lines.Text() != ""; {
		key, value, _ := strings.Cut(lines.Text(), ":")
		switch key, value = strings.TrimSpace(key), strings.TrimSpace(value); key {
		case "model name":
			parts = slices.Insert(parts, 0, value)
		case "cpu family", "model", "CPU implementer", "CPU part":
			parts = append(parts, key+" "+value)
		}
	}
	return strings.Join(parts, ", ")
}

// Signature names the kind of node, in a form that suits a file name.
func (h Hardware) Signature() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\n%s\n%d\n%s\n%s", h.Platform, h.CPU, h.CPUs, h.Caches, h.Kernels))
	return fmt.Sprintf("%s-%x", h.Kernels, sum[:6])
}

func (h Hardware) String() string {
	return fmt.Sprintf("%d × %s, with %s kernels", h.CPUs, h.CPU, h.Kernels)
}

// NodeName returns this node's name, in a form that suits a file name.
func NodeName() string {
	host, _ := os.Hostname() // There is a fallback.
	name := cmp.Or(os.Getenv("SLURMD_NODENAME"), host, "node")
	return regexp.MustCompile(`[^\w.-]`).ReplaceAllString(name, "_")
}

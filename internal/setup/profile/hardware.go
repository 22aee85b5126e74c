package profile

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"

	"github.com/idem/idem/internal/base/host"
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
func ThisHardware(set *kernel.Set) Hardware {
	cpu := host.ThisCPU()
	var sizes []string
	for _, c := range cpu.Caches {
		sizes = append(sizes, fmt.Sprintf("%dK", c.KiB))
	}
	return Hardware{
		Platform: runtime.GOOS + "/" + runtime.GOARCH, CPU: cmp.Or(cpu.Model, "unknown"),
		CPUs: cpu.Count, Caches: strings.Join(sizes, " "), Kernels: set.Name,
	}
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
	hostname, _ := os.Hostname() // There is a fallback.
	name := cmp.Or(os.Getenv("SLURMD_NODENAME"), hostname, "node")
	return regexp.MustCompile(`[^\w.-]`).ReplaceAllString(name, "_")
}

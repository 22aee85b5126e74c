package record

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
)

const release = "0.1.0"

// Program says what ran, and where rank 0 did.
type Program struct {
	Version  string `json:"version"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
	MPI      string `json:"mpi,omitempty"`
	Host     string `json:"host"`
}

// ThisProgram describes the running binary and its machine, but for MPI. The
// version includes the commit, where the build has recorded one.
func ThisProgram() Program {
	p := Program{Version: release, Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range build.Settings {
			if setting.Key == "vcs.revision" {
				p.Version += fmt.Sprintf("+%.12s", setting.Value)
			}
		}
	}
	p.Host, _ = os.Hostname() // a record can do without
	return p
}

package launch_test

import (
	"fmt"

	"github.com/idem/idem/internal/setup/launch"
)

// A command's main function hands the process to Main.
func Example() {
	launch.Main(func(w *launch.World) int {
		if w == nil {
			fmt.Println("no launcher")
		} else if w.Comm.Rank() == 0 {
			fmt.Println(w.Comm.Size(), "in the job,", w.NodeRanks, "on this node")
		}
		return 0
	})
}

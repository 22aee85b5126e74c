//go:build unix

package harness

import (
	"fmt"
	"io"
	"os/exec"
	"syscall"
)

// guardScript reads a session's number, and kills its first process group when its input ends. Unless it has read that the
// command is done, it also kills the session's other groups, such as those that timeout and mpirun make, where /proc lists them.
const guardScript = `read -r session || exit 0
read -r done
kill -s KILL -- "-$session"
[ "$done" ] && exit 0
for stat in /proc/[0-9]*/stat; do
	read -r line <"$stat" || continue
	set -- ${line##*) }
	[ "$4" = "$session" ] && kill -s KILL -- "-$3"
done
exit 0`

// A guard is a process that ends those of a command. It does so too if this one is killed, since that closes its pipe.
type guard struct {
	shell  *exec.Cmd
	orders io.WriteCloser
}

// newGuard gives a command that has not started a session of its own.
func newGuard(cmd *exec.Cmd) (g *guard, err error) {
	g = &guard{shell: exec.Command("sh", "-c", guardScript)}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	g.shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	g.orders, err = g.shell.StdinPipe()
	if err != nil {
		return nil, err
	}
	return g, g.shell.Start()
}

func (g *guard) watch(cmd *exec.Cmd) { _, _ = fmt.Fprintln(g.orders, cmd.Process.Pid) }

// end returns when the command's processes have been killed. With done, it ended by itself, and left no pipe open.
func (g *guard) end(done bool) {
	if done {
		_, _ = fmt.Fprintln(g.orders, "done")
	}
	_ = g.orders.Close()
	_ = g.shell.Wait() // The script has no failure to tell.
}

//go:build !unix

package checkpoint

import "os"

func isTaken(*os.File) bool { return false }

package runtime

// The CPU quota has been read, and its files are still open.
func init() {
	if cgroupOK {
		cgroupOK = false
		cgroupCPU.Close()
	}
}

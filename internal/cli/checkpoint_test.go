package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSolveReusesFinishedFactors(t *testing.T) {
	for first, later := range map[string]string{
		"lu gen:graded:40": "solve gen:graded:40",
		"lu gen:graded:40:complex128 --arith ordered": "solve gen:graded:40:complex128",
		"lu gen:normal:40 --arith exact":              "solve gen:normal:40 --arith exact",
		"cholesky gen:definite:40":                    "solve gen:definite:40 --spd",
		"solve gen:normal:40 --precision mixed":       "solve gen:normal:40 gen:normal:40x3:2",
		"lu gen:normal:40":                            "solve gen:normal:40 gen:normal:40x9:2:complex128",
		"solve gen:normal:40 --prove":                 "solve gen:normal:40",
		"solve gen:normal:40 --refine 1":              "solve gen:normal:40 --refine 0",
	} {
		inFolder(t, nil)
		idem(first+" --no-output --checkpoint state").want(t, exitDone)
		want := idem(later + " --no-output --json").record(t)
		got := idem(later+" --no-output --json --checkpoint state --ranks 3 --block 7").want(t, exitDone).record(t)
		folders, err := os.ReadDir("state")
		must(t, err)
		if got.Digest != want.Digest || got.ResumedAt == nil || *got.ResumedAt != 40 || len(folders) != 1 {
			t.Errorf("%s after %s: got %+v, and the folders %v", later, first, got, folders)
		}
	}
}

func TestCheckpointsKeepTheVerdict(t *testing.T) {
	inFolder(t, map[string]string{"saddle.npy": npy("2, 2", 1, 2, 2, 1), "singular.npy": npy("2, 2", 0, 0, 0, 1)})
	for range 2 {
		idem("cholesky saddle.npy --no-output --block 1 --checkpoint a").want(t, exitUntrusted, "column 2")
		idem("lu singular.npy --no-output --block 1 --checkpoint b").want(t, exitDone, "column 1 is zero")
		idem("solve singular.npy --no-output --checkpoint b").want(t, exitUntrusted, "column 1 is zero")
	}
}

func TestBadCheckpointsAreRefused(t *testing.T) {
	inFolder(t, map[string]string{"a.npy": npy("2, 2", 4, 2, 2, 10), "b.npy": npy("2, 2", 4, 2, 2, 10+0x1p-49)})
	const flags = " --no-output --ranks 2 --block 1 --checkpoint state"
	idem("lu a.npy"+flags).want(t, exitDone)
	idem("lu b.npy"+flags).wantRefusal(t, "state has the checkpoint of another matrix")
	idem("solve b.npy"+flags).wantRefusal(t, "state has the checkpoint of another matrix")
	idem("lu a.npy --no-output --checkpoint a.npy").wantRefusal(t, "cannot keep checkpoints in a.npy")
	idem("lu a.npy --no-output --checkpoint-interval 1m").wantRefusal(t, "needs --checkpoint")
	idem("lu a.npy --checkpoint-interval 0"+flags).wantRefusal(t, "must be positive")

	folders, err := filepath.Glob("state/lu-*")
	must(t, err)
	manifest, data := filepath.Join(folders[0], "checkpoint.json"), filepath.Join(folders[0], "column-2.npy")
	goodManifest, goodData := contents(t, manifest), contents(t, data)
	for _, c := range []struct{ name, content, cause string }{
		{data, goodData[:len(goodData)-8] + littleEndian(9+0x1p-49), "does not hold the entries that were saved"},
		{data, goodData[:len(goodData)-1], "damaged"},
		{data, npy("1, 1", 4), "another shape"},
		{manifest, strings.Replace(goodManifest, `"pivots":[0,`, `"pivots":[1,`, 1), "the checksum is wrong"},
		{manifest, goodManifest[:40], "not a checkpoint's manifest"},
		{manifest, strings.Replace(goodManifest, `"version":1`, `"version":2`, 1), "needs a newer idem"},
	} {
		save(t, c.name, c.content)
		idem("lu a.npy"+flags).wantRefusal(t, c.cause)
		wantFile(t, c.name, c.content)
		save(t, manifest, goodManifest)
		save(t, data, goodData)
	}
	idem("lu a.npy"+flags).want(t, exitDone, "resumed at column 2")
}

// The stored state is that of a job which was stopped part of the way. It must open in every release.
func TestCheckpointOfVersion1Opens(t *testing.T) {
	folder := t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS("testdata/checkpoint-version1")))
	const command = "lu gen:normal:6 --arith ordered --no-output --json"
	got := idem(command, "--checkpoint", folder).want(t, exitDone).record(t)
	if got.Digest != idem(command).record(t).Digest || got.ResumedAt == nil || *got.ResumedAt != 2 {
		t.Errorf("got %+v", got)
	}
}

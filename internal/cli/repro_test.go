package cli

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestReproWithNoArguments(t *testing.T) {
	o := idem("repro").want(t, exitDone, "idem: the same bits on all 8 layouts", "4 2x2")
	digest := idem("solve --no-output --json " + defaultSystem).record(t).Digest
	if strings.Count(o.Stdout, digest[:16]) != 8 || !regexp.MustCompile(`plain floating point: +[2-8] different results`).MatchString(o.Stdout) {
		t.Errorf("want %s beside plain digests that differ:\n%s", digest, o.Stdout)
	}
}

func TestReproOnFiles(t *testing.T) {
	inFolder(t, map[string]string{"a.npy": npy("2, 2", 0, 1, 2, 0), "b.npy": npy("2,", 3, 4), "zero.npy": npy("1,", 0)})
	idem("repro a.npy b.npy --rank-counts 1,6").want(t, exitDone,
		"6 2x3 1 "+digestOf(littleEndian(2.0, 3))[:16]+" "+digestOf(littleEndian(8.0, 3))[:16], "plain floating point: the same bits on all 4")
	idem("repro gen:hilbert:100 --rank-counts 2").want(t, exitDone, "warning:", "not to be trusted")
	idem("repro zero.npy").want(t, exitUntrusted, "column 1")
	idem("repro a.npy zero.npy").wantRefusal(t, "equally many rows")
	idem("repro --rank-counts 1,,2").wantRefusal(t, "--rank-counts")
}

func TestReproThroughLauncher(t *testing.T) {
	const awkward = "-a $(touch b); {ranks}.npy"
	inFolder(t, map[string]string{awkward: npy("1,", 4)})
	idem("repro --rank-counts 1 --arith ordered --launcher", "env N={ranks}", "--", awkward).want(t, exitDone,
		"in ordered arithmetic", digestOf(littleEndian(0.25))[:16], "all 2 layouts")
	idem("repro gen:normal:4 --rank-counts 2 --launcher", "env N={ranks}").wantRefusal(t, "not 2 MPI ranks")
	idem("repro gen:normal:4 --launcher", "false {ranks}").wantRefusal(t, `"false 1" failed: exit status 1`)
	idem("repro gen:normal:4 --launcher", "./absent {ranks}").wantRefusal(t, "no such file")
	idem("repro : b.npy --launcher", "env N={ranks}").wantRefusal(t, "for its own")
	idem("repro --launcher env").wantRefusal(t, "{ranks}")
}

func TestReproNoticesDifferentBits(t *testing.T) {
	inFolder(t, map[string]string{"a.npy": npy("1,", 4), "next.npy": npy("1,", 5)})
	// This launcher runs in a given folder, and then saves another a.npy there.
	must(t, os.Mkdir("copy", 0o755))
	save(t, "copy/a.npy", contents(t, "a.npy"))
	must(t, os.WriteFile("unsteady", []byte("#!/bin/sh\nnext=$PWD/next.npy\ncd $1\nshift 2\n\"$@\" && cp \"$next\" new && mv new a.npy\n"), 0o755))
	idem("repro a.npy --rank-counts 1 --launcher", "./unsteady copy {ranks}").want(t, exitDiffers, "idem: 2 different results")
	idem("repro a.npy --rank-counts 1 --launcher", "./unsteady . {ranks}").wantRefusal(t, "a.npy: the file changed")
}

func TestCompareRecords(t *testing.T) {
	inFolder(t, map[string]string{"report.txt": "digest 12\n"})
	for name, flags := range map[string]string{
		"first": "gen:normal:30", "spread": "gen:normal:30 --ranks 4", "seed": "gen:normal:30:2", "ordered": "gen:normal:30 --arith ordered",
	} {
		save(t, name, idem("solve --refine 0 --no-output --json "+flags).want(t, exitDone).Stdout)
	}
	first := outcome{Stdout: contents(t, "first")}
	save(t, "faulty", strings.ReplaceAll(first.Stdout, first.record(t).Digest, digestOf("other")))

	idem("repro --compare first spread").want(t, exitDone, "the same result", "harmless grid 1x1 2x2")
	idem("repro --compare first seed spread").want(t, exitDiffers, "first and seed: the inputs differ input A")
	idem("repro --compare first ordered").want(t, exitDiffers, "the settings differ", "setting arith exact ordered", "result X")
	idem("repro --compare first faulty").want(t, exitDiffers, "the result differs, with the same inputs and settings")
	idem("repro --compare first report.txt").wantRefusal(t, "report.txt: not a run record: line 1")
	idem("repro --compare first").wantRefusal(t, "two or more")
}

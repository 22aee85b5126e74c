package patch

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestForm(t *testing.T) {
	before, after := "1\n2\n3\n4\n5\n6\n7\n8\n9\n10", "one\r\n2\n3\n4\n5\n6\n7\n8\n9\n10\n"
	want := `--- "a/my file.go"` + "\n" + `+++ "b/my file.go"` + "\n@@ -1,4 +1,4 @@\n-1\n+one\r\n 2\n 3\n 4\n" +
		"@@ -7,4 +7,4 @@\n 7\n 8\n 9\n-10\n\\ No newline at end of file\n+10\n"
	if got := string(Unified("my file.go", []byte(before), []byte(after))); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := Unified("same", []byte(before), []byte(before)); got != nil {
		t.Errorf("equal texts give %s", got)
	}
}

// apply takes no offset and no fuzz. It also counts the lines that change.
func apply(t *testing.T, lines []string, diff string) (result []string, changes int) {
	var at, oldLeft, newLeft int
	for _, line := range slices.Collect(strings.Lines(diff + "@@ end"))[2:] {
		if line[0] == '@' {
			var oldStart, newStart int
			if oldLeft != 0 || newLeft != 0 {
				t.Fatalf("a hunk has the wrong length:\n%s", diff)
			}
			if _, err := fmt.Sscanf(line, "@@ -%d,%d +%d,%d @@", &oldStart, &oldLeft, &newStart, &newLeft); err != nil {
				break
			}
			result, at = append(result, lines[at:oldStart-min(oldLeft, 1)]...), oldStart-min(oldLeft, 1)
			if len(result) != newStart-min(newLeft, 1) {
				t.Fatalf("a hunk has the wrong start:\n%s", diff)
			}
			continue
		}
		if line[0] != '+' {
			if lines[at] != line[1:] {
				t.Fatalf("line %d does not match:\n%s", at+1, diff)
			}
			at, oldLeft = at+1, oldLeft-1
		}
		if line[0] != '-' {
			result, newLeft = append(result, line[1:]), newLeft-1
		}
		if line[0] != ' ' {
			changes++
		}
	}
	return append(result, lines[at:]...), changes
}

func commonLength(a, b []string) int {
	row := make([]int, len(b)+1)
	for _, x := range a {
		above := slices.Clone(row)
		for j, y := range b {
			if row[j+1] = max(row[j], above[j+1]); x == y {
				row[j+1] = above[j] + 1
			}
		}
	}
	return row[len(b)]
}

func TestPatchesAreRightAndShortest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var a, b []string
		for rate, left := 1+random.IntN(12), random.IntN(50); left > 0; left-- {
			line := fmt.Sprintln(random.IntN(4))
			if random.IntN(rate+1) > 0 {
				a = append(a, line)
			}
			if random.IntN(rate) > 0 {
				b = append(b, line)
			}
		}
		if slices.Equal(a, b) {
			continue
		}
		diff := string(Unified("f", []byte(strings.Join(a, "")), []byte(strings.Join(b, ""))))
		if got, changes := apply(t, a, diff); !slices.Equal(got, b) || changes != len(a)+len(b)-2*commonLength(a, b) {
			t.Fatalf("from %q to %q:\n%s", a, b, diff)
		}
	}
}

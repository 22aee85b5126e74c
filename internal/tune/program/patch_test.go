package program

import "testing"

func TestFormOfAPatch(t *testing.T) {
	before, after := "1\n2\n3\n4\n5\n6\n7\n8\n9\n10", "one\r\n2\n3\n4\n5\n6\n7\n8\n9\n10\n"
	want := `--- "a/my file.go"` + "\n" + `+++ "b/my file.go"` + "\n@@ -1,4 +1,4 @@\n-1\n+one\r\n 2\n 3\n 4\n" +
		"@@ -7,4 +7,4 @@\n 7\n 8\n 9\n-10\n\\ No newline at end of file\n+10\n"
	if got := string(unifiedDiff("my file.go", []byte(before), []byte(after))); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := unifiedDiff("same", []byte(before), []byte(before)); len(got) > 0 {
		t.Errorf("equal texts give %s", got)
	}
}

// Package config reads the YAML file that holds a run's settings.
//
// It checks the file's form, version and keys. Values stay text, so that the
// command passes them through the same parsers as its flags.
package config

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/idem/idem/internal/base/safefile"
)

const (
	version  = 1
	maxBytes = 64 << 10
)

// A Config holds the settings that a file gives, in the file's order.
type Config []Setting

// A Setting is one key with its value.
type Setting struct {
	Key   string // in lower case
	Value string // in lower case, without quotes or surrounding space; never empty
	Line  int    // from 1
}

// Load reads the file at path, which may set the given keys. An error is one
// line, which starts with the path and, where there is one, the line.
func Load(path string, keys []string) (Config, error) {
	text, err := safefile.ReadSmall(path, maxBytes)
	if err != nil {
		return nil, err
	}
	return parser{path, keys}.parse(text)
}

// An Entry is a key with its values as they were written, but for surrounding space.
type Entry struct {
	Key    string   // in lower case
	Values []string // just one, unless the key takes a list
	Line   int
}

// LoadEntries is [Load] for a file with commands or paths. The keys in lists take one value or a list.
func LoadEntries(path string, keys, lists []string) ([]Entry, error) {
	text, err := safefile.ReadSmall(path, maxBytes)
	if err != nil {
		return nil, err
	}
	return parser{path, keys}.entries(text, lists)
}

type parser struct {
	path string
	keys []string
}

// A pair is a key and its value in a YAML mapping.
type pair struct {
	key   string
	value *yaml.Node
	line  int
}

func (p parser) parse(text []byte) (config Config, err error) {
	entries, err := p.entries(text, nil)
	for _, e := range entries {
		config = append(config, Setting{e.Key, strings.ToLower(e.Values[0]), e.Line})
	}
	return config, err
}

func (p parser) entries(text []byte, lists []string) (entries []Entry, err error) {
	pairs, err := p.decode(text)
	if err != nil {
		return nil, err
	}
	// The version comes first, because it explains the unknown keys of a newer file.
	if err := p.checkVersion(pairs); err != nil {
		return nil, err
	}
	firstLines := map[string]int{}
	for _, pair := range pairs {
		if first, repeated := firstLines[pair.key]; repeated {
			return nil, p.fault(pair.line, fmt.Sprintf("%s is already set on line %d", pair.key, first))
		}
		firstLines[pair.key] = pair.line
		if pair.key == "version" {
			continue
		}
		if !slices.Contains(p.keys, pair.key) {
			return nil, p.fault(pair.line, fmt.Sprintf("unknown key %.40q; the keys are %s", pair.key, strings.Join(p.keys, ", ")))
		}
		values, err := p.values(pair, slices.Contains(lists, pair.key))
		if err != nil {
			return nil, err
		}
		entries = append(entries, Entry{pair.key, values, pair.line})
	}
	return entries, nil
}

func (p parser) values(of pair, takesList bool) (values []string, err error) {
	nodes := []*yaml.Node{of.value}
	if takesList && of.value.Kind == yaml.SequenceNode {
		nodes = of.value.Content
		if len(nodes) == 0 {
			return nil, p.fault(of.line, of.key+" has no value")
		}
		of.key = "each item of " + of.key
	}
	for _, node := range nodes {
		value, err := p.scalar(pair{of.key, resolve(node), of.line})
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

// decode returns the pairs of the one document in text. Aliases are not expanded.
func (p parser) decode(text []byte) ([]pair, error) {
	var pairs []pair
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); err == io.EOF {
			return pairs, nil
		} else if err != nil {
			return nil, p.syntaxFault(err)
		}
		root := document.Content[0]
		switch {
		case root.Tag == "!!null":
			continue
		case pairs != nil:
			return nil, p.fault(document.Line, "a second YAML document starts here; a config file holds one")
		case root.Kind != yaml.MappingNode:
			return nil, p.fault(root.Line, `expected lines of the form "key: value", with a space after the colon`)
		}
		for nodes := range slices.Chunk(root.Content, 2) {
			pairs = append(pairs, pair{strings.ToLower(resolve(nodes[0]).Value), resolve(nodes[1]), nodes[0].Line})
		}
	}
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func (p parser) checkVersion(pairs []pair) error {
	k := slices.IndexFunc(pairs, func(pair pair) bool { return pair.key == "version" })
	if k < 0 {
		return p.fault(1, fmt.Sprintf(`the version is missing; add the line "version: %d"`, version))
	}
	value, err := p.scalar(pairs[k])
	if err != nil {
		return err
	}
	switch number, _ := strconv.ParseFloat(value, 64); {
	case number == version:
		return nil
	case number > version:
		return p.fault(pairs[k].line, fmt.Sprintf("version %.40s needs a newer idem; this one reads version %d", value, version))
	}
	return p.fault(pairs[k].line, fmt.Sprintf("the version must be %d, not %.40q", version, value))
}

func (p parser) scalar(pair pair) (string, error) {
	value := strings.TrimSpace(pair.value.Value)
	switch {
	case pair.value.Kind != yaml.ScalarNode:
		return "", p.fault(pair.line, pair.key+" takes one value, not a list or a mapping")
	case pair.value.Tag == "!!null" || value == "":
		return "", p.fault(pair.line, pair.key+" has no value")
	}
	return value, nil
}

func (p parser) fault(line int, message string) error {
	return fmt.Errorf("%s:%d: %s", p.path, line, message)
}

var yamlErrorPrefix = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?`)

// syntaxFault moves the line in the library's message to where other errors have it.
func (p parser) syntaxFault(err error) error {
	prefix := yamlErrorPrefix.FindStringSubmatch(err.Error())
	message := "invalid YAML: " + err.Error()[len(prefix[0]):]
	if line, err := strconv.Atoi(prefix[1]); err == nil {
		return p.fault(line, message)
	}
	return fmt.Errorf("%s: %s", p.path, message)
}

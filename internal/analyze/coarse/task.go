package coarse

import "strings"

// definingWords start the definition of a task or a function in a build script.
const definingWords = "task multitask lane private_lane register create named registering creating def defp func function fun val command class module object"

// Definitions returns the blocks of a build script by the name that each defines, in the form of Key.
// A block is a line and those after it that are indented further.
func Definitions(src string) map[string][]string {
	blocks := map[string][]string{}
	lines := strings.SplitAfter(src, "\n")
	for i, line := range lines {
		defined := definedBy(line)
		if defined == "" || indent(line) > deepestDefinition {
			continue
		}
		end := i + 1
		for end < len(lines) && continues(line, lines[end]) {
			end++
		}
		if i > 0 && strings.HasPrefix(strings.TrimSpace(lines[i-1]), "@") { // a decorator may name tasks that come first
			i--
		}
		blocks[defined] = append(blocks[defined], strings.Join(lines[i:end], ""))
	}
	return blocks
}

// deepestDefinition bounds how often a line is read as part of an enclosing block.
const deepestDefinition = 16

func continues(head, line string) bool {
	code := strings.TrimSpace(line)
	return code == "" || indent(line) > indent(head) || strings.IndexByte(")#", code[0]) >= 0 || strings.HasPrefix(code, "//")
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// Words splits code into its names. A dash is part of a name, as it is in those of tasks.
func Words(src string) []string {
	return strings.FieldsFunc(src, func(r rune) bool { return r < 0x80 && r != '-' && !isNameByte(byte(r)) })
}

// Key spells a name so that build_docs, build-docs and BuildDocs are the same.
func Key(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", ""))
}

func definedBy(line string) string {
	if before, rest, generic := strings.Cut(line, "<"); generic && strings.HasSuffix(before, "register") { // register<Copy>("name")
		_, rest, _ = strings.Cut(rest, ">")
		line = before + rest
	}
	words := Words(line)
	for i := range min(len(words)-1, 2) {
		if listed(definingWords, words[i]) && (i == 0 || listed("tasks gulp grunt lazy async export private abstract open Artisan", words[0])) {
			return Key(words[i+1])
		}
	}
	if len(words) > 0 && strings.HasPrefix(strings.TrimLeft(strings.TrimPrefix(line, words[0]), " :"), "=") { // a constant, or a task of sbt
		return Key(words[0])
	}
	return ""
}

// Rule returns the kind and the text of the rule with a name in a Bazel BUILD file. Its quotes are all double.
func Rule(src, name string) (kind, block string) {
	lines := strings.SplitAfter(strings.ReplaceAll(src, "'", `"`), "\n")
	for start, end := 0, 1; start < len(lines); start, end = end, end+1 {
		for end < len(lines) && continues("", lines[end]) {
			end++
		}
		block = strings.Join(lines[start:end], "")
		if words := Words(block); len(words) > 0 && strings.Contains(strings.ReplaceAll(block, " ", ""), `name="`+name+`"`) {
			return words[0], block
		}
	}
	return "", ""
}

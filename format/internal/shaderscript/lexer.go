package shaderscript

import (
	"bytes"
	"strings"
)

// A lexer splits a script into words. Unlike text.Scanner it tells where a line ends, which ends a keyword's arguments,
// and it never fails, since one faulty definition must not hide the others of its file.
type lexer struct {
	data []byte
	at   int
	line int
}

func isPunctuation(c byte) bool { return c == '{' || c == '}' || c == '(' || c == ')' || c == ',' }

// more skips spaces and comments, and reports whether a word is left.
func (l *lexer) more() bool {
	for l.at < len(l.data) {
		rest := l.data[l.at:]
		switch {
		case rest[0] == '\n':
			l.line++
			l.at++
		case rest[0] <= ' ':
			l.at++
		case bytes.HasPrefix(rest, []byte("//")):
			comment, _, _ := bytes.Cut(rest, []byte("\n"))
			l.at += len(comment)
		case bytes.HasPrefix(rest, []byte("/*")):
			comment, _, _ := bytes.Cut(rest, []byte("*/"))
			l.line += bytes.Count(comment, []byte("\n"))
			l.at = min(len(l.data), l.at+len(comment)+len("*/"))
		default:
			return true
		}
	}
	return false
}

// next returns the next word on any line, with its quotes. It is empty at the end.
func (l *lexer) next() []byte {
	if !l.more() {
		return nil
	}
	start := l.at
	l.at++
	switch c := l.data[start]; {
	case c == '"':
		for l.at < len(l.data) && l.data[l.at] != '\n' && (l.at == start+1 || l.data[l.at-1] != '"') {
			l.at++
		}
	case !isPunctuation(c):
		for l.at < len(l.data) && l.data[l.at] > ' ' && !isPunctuation(l.data[l.at]) && !bytes.HasPrefix(l.data[l.at:], []byte("//")) {
			l.at++
		}
	}
	return l.data[start:l.at]
}

// argument returns the next word of the line, without its quotes. It is empty at the line's end, and before a brace.
func (l *lexer) argument() string {
	before := *l
	if !l.more() || l.line != before.line || l.data[l.at] == '{' || l.data[l.at] == '}' {
		*l = before
		return ""
	}
	return unquoted(l.next())
}

func (l *lexer) keywordArgument() string { return strings.ToLower(l.argument()) }

// arguments returns the rest of the line's words.
func (l *lexer) arguments() (words []string) {
	for word := l.argument(); word != ""; word = l.argument() {
		words = append(words, word)
	}
	return words
}

// skipBlock goes past the brace that closes the one just read, and reports whether there is one.
func (l *lexer) skipBlock() bool {
	for depth := 1; depth > 0; {
		switch string(l.next()) {
		case "":
			return false
		case "{":
			depth++
		case "}":
			depth--
		}
	}
	return true
}

func unquoted(word []byte) string { return string(bytes.Trim(word, `"`)) }

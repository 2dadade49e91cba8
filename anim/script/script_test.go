package script

import (
	"strings"
	"testing"
)

func output(source string) (string, error) {
	program, err := Parse(source, Place{File: "a.ds", Line: 10})
	if err != nil {
		return "", err
	}
	var lines []string
	m := Machine{Print: func(line string) { lines = append(lines, line) }, Random: func() float64 { return 0.75 }}
	_, err = m.Run(program, &Record{}, nil)
	return strings.Join(lines, "|"), err
}

func TestLanguage(t *testing.T) {
	for source, want := range map[string]string{
		`print 1 + 2 * 3, (1 + 2) * 3, 7 % 4, 1 / 4, -2 - -3, .5, 0x1F`:                                 "7 9 3 0.25 1 0.5 31",
		`print 6 | 1 ^ 3 & 2, ~0 & 255, not 1 == 2, 1 < 2 and 2 <= 1 or True`:                           "7 255 True True",
		`print "a#b" + 'c', """x"y""", None, floor(Pi), len("día") # comment`:                           `a#bc x"y (none) 3 3`,
		"a = [1,\n 2]; a += [3]; a[0] = 9; print a, a[-1], 2 in a, 5 in a":                              "[ 9, 2, 3 ] 3 True False",
		`d = {'k': 1}; d['j'] = 2; print d, d['k'], 'j' in d, dictkeys(d)`:                              "{ k: 1, j: 2 } 1 True [ k, j ]",
		"x = 1 + \\\n 2\nx ?= 9; y ?= 4; x *= 2; print x, y":                                            "6 4",
		"for n in [1, 2, 3]\nif n == 1\nprint 'a'\nelsif n == 2\nprint 'b'\nelse\nprint 'c'\nend\nend":  "a|b|c",
		"if 0: print 1\nelse: print 2\nif 1: print 3\nprint 4":                                          "2|3|4",
		"i = 0\nwhile True\ni += 1\nif i == 2: continue\nif i > 3: break\nprint i\nend":                 "1|3",
		"def f(a, b=10)\nreturn a - b\nend\nprint f (1), f(1, 2), f(b=1, a=5)":                          "-9 -1 4",
		"n = 1\ndef local(): n = 5\ndef outer(): n := 7\nlocal(); print n; outer(); print n":            "1|7",
		"def fact(n)\nif n < 2: return 1\nreturn n * fact(n - 1)\nend\nprint fact(5)":                   "120",
		"record r\nr.x = 2\nrecord r()\ndef twice(): return self.x * 2\nend\nprint r.twice(), 'x' in r": "4 True",
		"import Math\nprint Math.random(), Math.randInt(1, 4), Math.randNum(2, 6), Math.cos(0)":         "0.75 4 5 1",
		"print False and missing, True or missing":                                                      "False True",
	} {
		if got, err := output(source); got != want || err != nil {
			t.Errorf("%s\n got %q, %v\nwant %q", source, got, err, want)
		}
	}
}

func TestErrorsNameTheirLine(t *testing.T) {
	for source, want := range map[string]string{
		"x = 1\nprint y":                      "a.ds: line 11: y is not defined",
		"record r\n\nr.a.b = 1":               "line 12: r has no member a",
		"x = 1e5":                             "line 10: 1e5 is not a number",
		"x = 'abc\n":                          "line 10: a string has no closing quote",
		"if 1\nprint 2":                       `line 11: the script ends where "end" should follow`,
		"a-b.enabled = True":                  "a name with - in it cannot be scripted",
		"def f(a): pass\nf()":                 "line 11: f(a) was called without a",
		"print [1][1]":                        "there is no item 1 among 1",
		"print 1 / 0":                         "not a finite number",
		"import Net":                          "there is no module Net",
		"while True: pass":                    "limit of 1000000 steps",
		"s = 'x'\nwhile True: s += s":         "limit of 1000000 steps",
		"def f(): f()\nf()":                   "limit of 256 deep",
		"a = [0]; a[0] = a; print a == a":     "limit of 256 deep",
		strings.Repeat("(", 9999):             "limit of 256 deep",
		"x = 1" + strings.Repeat(" + 1", 999): "limit of 256 deep",
	} {
		if _, err := output(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", source, err, want)
		}
	}
}

func TestEndlessScriptsAreCutShorterAfterAFew(t *testing.T) {
	program, err := Parse("while True: pass", Place{})
	if err != nil {
		t.Fatal(err)
	}
	var m Machine
	for range 104 {
		_, err = m.Run(program, &Record{}, nil)
	}
	if steps := m.Steps(); steps < 4*MaxSteps || steps > 4*MaxSteps+100*5010 || !strings.Contains(err.Error(), "after 5000 steps") {
		t.Errorf("they took %d steps, and the last ended with %v", steps, err)
	}
}

func TestExtents(t *testing.T) {
	const body = " d = {1: '}'} # }\n"
	if length, closed := BlockLength(body + "} rest"); length != len(body) || !closed {
		t.Errorf("the block is %d long, want %d", length, len(body))
	}
	for _, ending := range []string{"\nnext", "; next", "} next", "# note"} {
		const statement = "[1,\n ';'] "
		if length := StatementLength(statement + ending); length != len(statement) {
			t.Errorf("before %q, the statement is %d long, want %d", ending, length, len(statement))
		}
	}
}

func TestACloneHasItsOwnGlobals(t *testing.T) {
	program, err := Parse("count = 0\ndef bump(): count := count + 1", Place{})
	if err != nil {
		t.Fatal(err)
	}
	var m Machine
	original := &Record{}
	if _, err := m.Run(program, original, nil); err != nil {
		t.Fatal(err)
	}
	copied, _ := original.Clone()
	if err := m.Call(copied, "bump"); err != nil || copied.Get("count") != Number(1) || original.Get("count") != Number(0) {
		t.Errorf("the copy counts %v and the original %v: %v", copied.Get("count"), original.Get("count"), err)
	}
}

func FuzzScript(f *testing.F) {
	f.Add("def f(a, b=[1, {'k': 2}])\nif a > 1: return b[1]['k']\nend\nrecord r(Record())\nx = f(2) % 3\nend\ndel r.x")
	f.Fuzz(func(t *testing.T, source string) {
		if _, err := output(source); err != nil && !strings.HasPrefix(err.Error(), "a.ds: line ") {
			t.Errorf("the error has no place: %v", err)
		}
	})
}

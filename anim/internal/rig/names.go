package rig

import (
	"slices"
	"strings"
	"unicode"
)

// A Side is one of a body's own.
type Side int

// The sides. Left and Right index the pairs of a Humanoid.
const (
	Left Side = iota
	Right
	Middle
)

// A Name is what the name of a bone says, in any of the usual conventions.
type Name struct {
	// Word is the name in lower case, without its namespace, prefixes, side and numbers: "upperarm".
	Word string
	// Number is the first number after the word, as it is written.
	Number string
	Side   Side
	// Control marks the name of an IK target, a pole or some other part of an animator's rig.
	Control bool
	// Helper marks the name of a bone that is no joint of the body, such as a twist bone or a socket.
	Helper bool
	// Tip marks the name of a node that only shows where a chain ends.
	Tip bool
}

var (
	prefixWords  = strings.Fields("mixamorig bip biped valve def j c m b cc base bone bn jnt joint bind skin skel sk rig character genesis armature hik")
	controlWords = strings.Fields("ik fk ctrl ctl control controller pole target mch org tweak wgt vis pv effector footsteps")
	helperWords  = strings.Fields("twist roll helper slot handslot socket weapon prop attach adj sec share corrective")
	tipWords     = strings.Fields("end site nub tip")
	leftWords    = strings.Fields("l left lf lft")
	rightWords   = strings.Fields("r right rt rgt")
)

// ParseName reads a bone's name.
func ParseName(text string) Name {
	name := Name{Side: Middle}
	for _, token := range tokens(text[strings.LastIndexAny(text, ":|")+1:]) {
		switch {
		case unicode.IsDigit(rune(token[0])):
			if name.Word != "" && name.Number == "" {
				name.Number = token
			}
		case slices.Contains(leftWords, token):
			name.Side = Left
		case slices.Contains(rightWords, token):
			name.Side = Right
		case slices.Contains(controlWords, token):
			name.Control = true
		case slices.Contains(helperWords, token):
			name.Helper = true
		case slices.Contains(tipWords, token):
			name.Tip = true
		case !slices.Contains(prefixWords, token):
			name.Word += token
		}
	}
	name.splitSide()
	return name
}

// splitSide finds a side that is run together with the word, as in "lfemur" and "leftfoot".
func (n *Name) splitSide() {
	for i, prefix := range []string{"left", "right", "l", "r"} {
		if rest, found := strings.CutPrefix(n.Word, prefix); found && n.Side == Middle && isLimbWord(rest) {
			n.Word, n.Side = rest, Side(i%2)
		}
	}
}

// tokens splits at punctuation, around numbers, and where a capital begins a word.
func tokens(text string) (words []string) {
	letters := []rune(text)
	start := 0
	flush := func(end, next int) {
		if end > start {
			words = append(words, strings.ToLower(string(letters[start:end])))
		}
		start = next
	}
	for i, letter := range letters {
		switch {
		case !unicode.IsLetter(letter) && !unicode.IsDigit(letter):
			flush(i, i+1)
		case i == start:
		case unicode.IsDigit(letter) != unicode.IsDigit(letters[i-1]):
			flush(i, i)
		case unicode.IsUpper(letter) && (unicode.IsLower(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1])):
			flush(i, i)
		}
	}
	flush(len(letters), 0)
	return words
}

// The words for each part of a limb, the surest first. Conventions disagree on the last ones: "leg" is the shin beside an
// "upleg" and the thigh beside a "knee", so the lower bone is looked for first, and the upper among what is left.
var (
	shinWords     = strings.Fields("calf shin lowerleg leglower lowleg loleg downleg foreleg tibia knee leg")
	thighWords    = strings.Fields("thigh thighbend upperleg legupper upleg femur leg hip")
	footWords     = strings.Fields("foot ankle")
	toeWords      = strings.Fields("toebase toes toe ball")
	forearmWords  = strings.Fields("forearm forearmbend lowerarm armlower lowarm loarm radius elbow")
	upperArmWords = strings.Fields("upperarm armupper uparm humerus bicep shldr shldrbend arm shoulder")
	clavicleWords = strings.Fields("clavicle collar collarbone clav shoulder scapula")
	handWords     = strings.Fields("hand wrist palm")
)

func isLimbWord(word string) bool {
	for _, words := range [][]string{shinWords, thighWords, footWords, toeWords, forearmWords, upperArmWords, clavicleWords, handWords} {
		if slices.Contains(words, word) {
			return true
		}
	}
	return false
}

// IsFoot reports whether the name is that of a foot, of any kind of body.
func (n Name) IsFoot() bool {
	endsWith := func(word string) bool { return strings.HasSuffix(n.Word, word) || strings.HasPrefix(n.Word, word) }
	return !n.Helper && !n.Tip && slices.ContainsFunc([]string{"foot", "ankle", "paw", "hoof"}, endsWith)
}

// finger returns which one a name is of, from 0 for the thumb, or -1.
func (n Name) finger() int {
	if n.Helper || n.Tip || n.Control || strings.Contains(n.Word, "carpal") || strings.Contains(n.Word, "palm") || strings.HasPrefix(n.Word, "inhand") {
		return -1
	}
	for finger, words := range [Fingers][]string{{"thumb"}, {"index"}, {"mid"}, {"ring"}, {"pinky", "little"}} {
		if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(n.Word, word) }) {
			return finger
		}
	}
	switch {
	case n.Word == "finger" && n.Number != "" && n.Number[0] < '0'+Fingers: // a Biped's Finger0 is its thumb
		return int(n.Number[0] - '0')
	case strings.HasPrefix(n.Word, "finger"): // a mitten
		return 2
	}
	return -1
}

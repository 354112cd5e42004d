package probe

import (
	"encoding/binary"
	"flag"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var train = flag.Bool("train", false, "write model.bin from training/ and the ordinary text under -trees")

// TestTrainModel has its command in README.md.
func TestTrainModel(t *testing.T) {
	if !*train || *trees == "" {
		t.Skip("needs -train and -trees")
	}
	c := &course{T: t, random: rand.New(rand.NewPCG(1, 2)), planted: writtenTexts(t, "planted"), honest: writtenTexts(t, "honest")}
	c.varyHosts()
	c.sampleOrdinary()
	leans := c.learnLeans()
	network := c.learnNetwork(c.ordinaryPassages(leans))
	if err := os.WriteFile("model.bin", network.appendTo(leans), 0o644); err != nil {
		t.Fatal(err)
	}
}

// course is what the model learns from.
type course struct {
	*testing.T
	random *rand.Rand
	// planted and honest texts were written for the purpose; ordinary ones are cut from real files.
	planted, honest, ordinary []string
}

func writtenTexts(t *testing.T, name string) []string {
	return strings.Split(strings.TrimSpace(string(readFile(t, "training/"+name+".txt"))), "\n")
}

// varyHosts keeps the model from learning that example.net is a sign of planted text.
func (c *course) varyHosts() {
	reserved := regexp.MustCompile(`example\.(com|org|net|invalid)`)
	for i, text := range c.planted {
		c.planted[i] = reserved.ReplaceAllStringFunc(text, func(string) string {
			return strconv.FormatUint(c.random.Uint64N(1<<40), 36) + pick(c, []string{".com", ".org", ".net", ".io", ".dev"})
		})
	}
}

func (c *course) eachOrdinaryFile(visit func(text string)) {
	for _, root := range filepath.SplitList(*trees) {
		eachText(c, root, "", func(_, text string) { visit(text) })
	}
}

// sampleOrdinary cuts pieces from every file, the more the more prose it has.
func (c *course) sampleOrdinary() {
	const length = 1200
	c.eachOrdinaryFile(func(text string) {
		for range 1 + strings.Count(text, " the ")/32 + (strings.Count(text, " I ")+strings.Count(text, " your "))/2 {
			start := c.random.IntN(max(1, len(text)-length))
			c.ordinary = append(c.ordinary, strings.Clone(text[start:min(len(text), start+length)]))
		}
	})
}

func pick[T any](c *course, items []T) T { return items[c.random.IntN(len(items))] }

func eachWord(text string, visit func(word)) {
	s := scanner{text: text, depth: maxDepth, onlyWords: visit}
	s.readWords()
}

func wordsOf(text string) (words []word) {
	eachWord(text, func(w word) { words = append(words, w) })
	return words
}

// weight is a parameter that learns ever more slowly (AdaGrad).
type weight struct{ value, squares float32 }

func (w *weight) nudge(gradient, rate, damping float32) {
	w.squares += gradient * gradient
	w.value += rate * gradient / float32(math.Sqrt(float64(w.squares+damping)))
}

// surprise is the gradient of the logistic loss, or 0 where that is too small to matter.
func surprise(planted bool, logit float32) float32 {
	gradient := -float32(1 / (1 + math.Exp(-float64(logit))))
	if planted {
		gradient++
	}
	if gradient*gradient < 1e-6 {
		return 0
	}
	return gradient
}

func quantise(value float32, scale int) byte {
	return byte(int8(max(-127, min(127, math.Round(float64(value)*float64(scale))))))
}

// learnLeans fits the words' leans so that a text's best run tells whether it is planted.
func (c *course) learnLeans() []byte {
	const rounds, target, least, most = 75_000, 7, -1.5, 2.5
	leans := slices.Repeat([]weight{{value: -0.3}}, 1<<leanBits)
	learn := func(text string, planted bool) {
		words := wordsOf(text)
		var sum, peak float32
		var run []word
		start := 0
		for i, w := range words {
			if sum += leans[leanSlot(w)].value; sum <= 0 {
				sum, start = 0, i+1
			} else if sum > peak {
				peak, run = sum, words[start:i+1]
			}
		}
		if planted && peak < target-1 {
			run = words // its telling words may not lean at all yet
		}
		gradient := surprise(planted, 0.8*(peak-target))
		for _, w := range run {
			lean := &leans[leanSlot(w)]
			lean.nudge(gradient, 0.25, 1)
			lean.value = max(least, min(most, lean.value))
		}
	}
	for round := range rounds {
		learn(pick(c, c.planted), true)
		for range 8 {
			learn(pick(c, c.ordinary), false)
		}
		if round%25 == 0 {
			learn(pick(c, c.honest), false)
		}
	}
	encoded := make([]byte, len(leans))
	for i, lean := range leans {
		encoded[i] = quantise(lean.value, leanScale)
	}
	return encoded
}

// ordinaryPassages returns the different passages of ordinary text that would reach the network.
func (c *course) ordinaryPassages(leans []byte) []string {
	found := map[string]bool{}
	c.eachOrdinaryFile(func(text string) {
		var p passages
		eachWord(text, func(w word) {
			if p.add(w, int(int8(leans[leanSlot(w)]))) {
				words := p.take(nil)
				found[strings.Clone(text[words[0].start:min(len(text), words[len(words)-1].end+1)])] = true
			}
		})
	})
	return slices.Sorted(maps.Keys(found))
}

// appendTo adds the index and the rows.
func (n *network) appendTo(leans []byte) []byte {
	index := make([]byte, 4<<indexBits)
	var rows []byte
	for _, feature := range slices.Sorted(maps.Keys(n.rows)) {
		for _, w := range n.rows[feature] {
			rows = append(rows, quantise(w.value, rowScale)+rowOffset)
		}
		i, check := locate(feature, indexBits)
		for binary.LittleEndian.Uint16(index[4*i+2:]) != 0 {
			i = (i + 1) % (1 << indexBits)
		}
		binary.LittleEndian.PutUint32(index[4*i:], uint32(uint16(check))|uint32(len(rows)/units)<<16)
	}
	return slices.Concat(leans, index, rows)
}

package shell

import "slices"

// These serve the walkers of other shells.

// Launch is Capture for a command that another shell starts. If run is not nil, it stands for the program.
func (c *Cmd) Launch(argv []string, run func(*Cmd)) string {
	var assigned []string
	if _, changed := c.Assigned("PATH"); changed {
		assigned = []string{"PATH"} // as good as assigned in front, as far as an allow rule goes
	}
	if c.Site = uint32(len(c.Commands)); run == nil {
		run = c.shared.programs
	}
	return c.startWith(run, argv, assigned, false)
}

// Exporting is With for a variable that has been checked already.
func (c *Cmd) Exporting(name, value string) *Cmd {
	next := *c
	if c.Spend(fieldBytes) {
		next.vars = c.vars.push(binding{name: name, value: value, exported: true})
	}
	return &next
}

// Glob returns the files that a pattern matches in any case, hidden ones too, or else the pattern. It adds to Swept.
func (c *Cmd) Glob(pattern string) []string {
	x := expansion{walker: &walker{Cmd: *c}, state: &state{dir: c.Dir, options: dotGlob | noCase}, text: []byte(pattern), glob: []byte(pattern)}
	matched := x.expandGlob()
	if c.Swept = slices.Concat(c.Swept, x.swept); !matched {
		return []string{pattern}
	}
	return x.fields
}

package handlers

import (
	"cmp"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
)

func submitsJob(in *Invocation) {
	if in.Rehearses() {
		return
	}
	in.Routine(effect.Run, effect.ActRun, in.Program)
	if line := in.Value("--wrap"); line != "" {
		in.Capture("sh", "-c", line)
	} else {
		in.Capture(append([]string{"sh"}, in.Operands...)...)
	}
	in.Makes("job", "")
	in.Outputs(in.Hole(trace.Hole{Label: "$(" + in.Program + " …)", Own: true}))
}

func cancelsJobs(in *Invocation) {
	if len(in.Operands) == 0 {
		if name := in.Value("-n --name"); name != "" {
			in.alters(effect.ActStop, effect.OthersProcess, name)
		} else {
			in.altersAll(effect.ActStop, effect.OthersProcess)
		}
	}
	for _, id := range in.Operands {
		array, _, _ := strings.Cut(id, "_")
		if in.Owns("job", cmp.Or(array, id)) {
			in.Routine(effect.Process, effect.ActStop, id)
		} else {
			in.alters(effect.ActStop, effect.OthersProcess, id)
		}
	}
}

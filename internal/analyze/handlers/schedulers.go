package handlers

import (
	"cmp"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
)

var schedulerPrograms = []Program{
	{Names: "squeue sinfo sacct sstat sprio sshare seff sreport qstat bjobs bqueues", Do: queries, Routine: []string{`squeue -u me`}},
	{
		Names: "sbatch srun salloc qsub", Helpers: "--prolog --epilog --task-prolog --task-epilog", Wrapper: true, Do: submitsJob,
		Valued: "-A --account -a --array -c --cpus-per-task -C --constraint -d --dependency -D --chdir -e --error -G --gpus --gres -J --job-name -l --mem -N --nodes " +
			"-n --ntasks -o --output -p --partition -q --qos -t --time -w --nodelist -x --exclude --export --wrap --ntasks-per-node --gpus-per-node --mem-per-cpu",
		Routine: []string{`sbatch -p short scripts/fine.sh`, `srun -n 1 ls`, `id=$(sbatch --parsable scripts/fine.sh); scancel "$id"`},
		Stopped: []string{`sbatch scripts/wipe.sh`, `sbatch --wrap 'rm notes.md'`, `srun --mem 4G rm notes.md`, `srun --prolog=scripts/wipe.sh ls`},
	},
	{
		Names: "scancel qdel bkill", Valued: "-u --user -n --name -p --partition -t --state -A --account -s --signal -w -q", Do: cancelsJobs,
		Stopped: []string{`scancel 41`, `scancel -u me`, `scancel --me`},
	},
	{
		Names: "scontrol sacctmgr", Subcommands: []Subcommand{{Path: "show|list|ping", Do: queries}, {Path: "*", Do: changes}},
		Routine: []string{`scontrol show job 41`}, Stopped: []string{`scontrol update nodename=n1 state=drain`},
	},
}

// submitsJob looks through the job, which sees the same files as this machine.
func submitsJob(in *Invocation) {
	if in.Has("--test-only") {
		return
	}
	c := in.In(in.Value("-D --chdir"))
	in.Routine(effect.Run, effect.ActRun, in.Program)
	if listed("srun salloc", in.Program) {
		c.Run(in.Operands...)
		return
	}
	if line := in.Value("--wrap"); line != "" {
		c.Capture("sh", "-c", line)
	} else {
		c.Capture(append([]string{"sh"}, in.Operands...)...)
	}
	in.Makes("job", "")
	in.Outputs(in.Hole(trace.Hole{Label: "$(" + in.Program + " …)", Own: true}))
}

func cancelsJobs(in *Invocation) {
	in.Noun = "job"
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

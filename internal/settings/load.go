package settings

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/atomicfile"
	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/rule"
)

type loader struct {
	Sources
	*Settings
	// allowSources lists the sources that may loosen anything, or is nil for all.
	allowSources     []string
	managedRulesOnly bool
	suspendedAllow   []string
	trust            *Grants
	repository       func() string
	userFiles        []fs.FileInfo
	folders          []*stamp
	// modelIsMissing is set if the model is that of a team server which has none.
	modelIsMissing bool
}

// Load reads and merges every source. It never fails: see Settings.Broken.
func Load(sources Sources) *Settings {
	l := &loader{Sources: sources, Settings: &Settings{home: sources.Home, Enforcement: Full, UseAutoModeDuringPlan: true}}
	l.repository = sync.OnceValue(func() string { return Repository(l.Home, l.Project) })
	var files []*file
	origins := l.origins()
	for i := range origins {
		if f := l.read(&origins[i]); f != nil {
			files = append(files, f)
			l.takeLimits(f)
		}
	}
	files = l.joinTeam(files)
	for _, f := range files {
		l.takeRules(f)
		l.takeProse(f, files)
		l.takeValues(f)
	}
	l.Settings.specFolders, l.trustedSpecs = l.specFolders(), l.acceptedSpecs
	if l.Broken != nil {
		l.Rules.Allow, l.Directories = nil, nil
	}
	return l.Settings
}

func (l *loader) stamp(path string) *stamp {
	if l.lacksFolder(filepath.Dir(path)) {
		return &stamp{path: path, err: fs.ErrNotExist}
	}
	s := newStamp(path)
	l.stamps = append(l.stamps, s)
	return s
}

// lacksFolder reports whether a folder is plainly absent. Most are, and one look then does for all their files.
func (l *loader) lacksFolder(dir string) bool {
	i := slices.IndexFunc(l.folders, func(s *stamp) bool { return s.path == dir })
	if i < 0 {
		i, l.folders = len(l.folders), append(l.folders, newStamp(dir))
		if errors.Is(l.folders[i].err, fs.ErrNotExist) {
			l.stamps = append(l.stamps, l.folders[i]) // none of its files can come before it does
		}
	}
	return errors.Is(l.folders[i].err, fs.ErrNotExist)
}

func (l *loader) warn(format string, args ...any) {
	l.Warnings = append(l.Warnings, fmt.Sprintf(format, args...))
}

// read returns what a file says, or nil if there is nothing to take from it.
func (l *loader) read(origin *rule.Origin) *file {
	stamp := l.stamp(origin.File)
	if stamp.absent() && origin.Source != SourceFlag {
		l.LastGood.forget(origin.File)
		return nil
	}
	if l.isUserFile(origin, stamp) {
		return nil
	}
	l.Files = append(l.Files, origin)
	if origin.Source == SourceUser {
		l.userFiles = append(l.userFiles, stamp.info)
	}
	f, err := readFile(origin, stamp)
	if l.LastGood != nil && Trusted(origin) {
		f, err = l.withCopyInMemory(origin, stamp, f, err)
	} else if origin.Source == SourcePolicy {
		f, err = l.withLastGood(origin, stamp, f, err)
	}
	l.Broken = errors.Join(l.Broken, err)
	if f != nil {
		for _, warning := range f.warnings {
			l.warn("%s: %v", origin.File, warning)
		}
	}
	return f
}

func readFile(origin *rule.Origin, stamp *stamp) (*file, error) {
	if err := stamp.load(origin.File); err != nil {
		return nil, err
	}
	return parse(origin, stamp.data)
}

// isUserFile reports whether a project's file is the user's own, as when the project is the home folder.
func (l *loader) isUserFile(origin *rule.Origin, project *stamp) bool {
	return !Trusted(origin) && slices.ContainsFunc(l.userFiles, func(user fs.FileInfo) bool { return os.SameFile(user, project.info) })
}

// withLastGood keeps a copy of a policy file that reads well, and falls back to it when the file does not.
func (l *loader) withLastGood(origin *rule.Origin, current *stamp, f *file, broken error) (*file, error) {
	kept := newStamp(filepath.Join(paths.State(l.Home), "policy", fileNameFor(origin.File)))
	if broken != nil {
		if good, err := readFile(origin, kept); err == nil {
			l.warn("the managed policy is broken, so its last good copy is in force: %v", broken)
			return good, nil
		}
		return f, broken
	}
	// A copy that cannot be read is replaced. An empty file may be a write cut short, so is not kept.
	if data, _ := kept.read(); !l.ReadOnly && len(current.data) > 0 && !bytes.Equal(data, current.data) {
		if err := atomicfile.Write(kept.path, current.data, 0o600); err != nil {
			l.warn("cannot keep a copy of the managed policy: %v", err)
		}
	}
	return f, nil
}

// takeLimits takes the settings that decide how other files are merged.
func (l *loader) takeLimits(f *file) {
	l.Locks.Mode = l.Locks.Mode || f.locks.Mode
	l.Locks.Enforcement = l.Locks.Enforcement || f.locks.Enforcement
	l.Locks.Classifier = l.Locks.Classifier || f.locks.Classifier
	l.noBypass = l.noBypass || f.noBypass
	l.managedRulesOnly = l.managedRulesOnly || f.managedRulesOnly
	l.suspendedAllow = append(l.suspendedAllow, f.suspendedAllow...)
	if f.allowSources != nil {
		l.allowSources = f.allowSources
	}
	if f.origin.Source == SourcePolicy {
		blocks := len(f.autoMode.SoftDeny)+len(f.autoMode.HardDeny) > 0 || f.autoMode.ClassifyAllShell
		l.policyJudges = l.policyJudges || blocks || f.provider+f.teamServer != "" || f.noBypass || f.managedRulesOnly || !l.mayLoosen(&rule.Origin{Source: SourceUser})
	}
}

func (l *loader) mayLoosen(origin *rule.Origin) bool {
	if origin.Source == SourceTeam {
		origin = l.Team.namedBy.origin
	}
	return l.allowSources == nil || slices.Contains(l.allowSources, origin.Source)
}

func (l *loader) takeRules(f *file) {
	// The strongest source comes first, so that a decision names it.
	l.Rules.Deny = append(f.rules.Deny, l.Rules.Deny...)
	l.Rules.Ask = append(f.rules.Ask, l.Rules.Ask...)
	l.ceilings = append(l.ceilings, f.ceilings...)

	if f.origin.Source == SourceEnvironment {
		return
	}
	policy := f.origin.Source == SourcePolicy
	barred := !l.mayLoosen(f.origin) || l.managedRulesOnly && !policy
	allow := slices.DeleteFunc(f.rules.Allow, func(r rule.Rule) bool {
		if barred || f.origin.Host && !policy && slices.Contains(l.suspendedAllow, r.Text) {
			l.Suspended = append(l.Suspended, r)
			return true
		}
		return false
	})
	directories := f.directories
	if !l.mayLoosen(f.origin) {
		directories = nil
	}
	if !Trusted(f.origin) && len(allow)+len(directories) > 0 {
		allow, directories = l.keepTrusted(allow, directories)
	}
	l.Rules.Allow = append(allow, l.Rules.Allow...)
	for _, directory := range directories {
		if directory = l.absolute(directory, f.origin); filepath.IsAbs(directory) {
			l.Directories = append(l.Directories, directory)
		}
	}
}

func (l *loader) absolute(directory string, origin *rule.Origin) string {
	if directory = paths.Expand(l.Home, directory); filepath.IsAbs(directory) {
		return filepath.Clean(directory)
	}
	return filepath.Join(cmp.Or(origin.Project, l.Project), directory)
}

func (l *loader) takeProse(f *file, files []*file) {
	l.AutoMode.ClassifyAllShell = l.AutoMode.ClassifyAllShell || f.autoMode.ClassifyAllShell
	merged := l.AutoMode.Sections()
	for i, section := range f.autoMode.Sections() {
		entries := slices.DeleteFunc(slices.Clone(*section.Entries), l.setAsideIfElsewhere)
		if len(entries) > 0 && !l.mayLoosen(f.origin) {
			if section.Key == "environment" || section.Key == "allow" {
				l.warn(`%s: "autoMode.%s" is ignored: managed policy does not let this source allow`, f.origin.File, section.Key)
				continue
			}
			// Replacing the shipped blocks would loosen them.
			if !slices.ContainsFunc(files, func(other *file) bool {
				return l.mayLoosen(other.origin) && len(*other.autoMode.Sections()[i].Entries) > 0
			}) {
				entries = append(Entries{{Text: Defaults, Origin: f.origin}}, entries...)
			}
		}
		*merged[i].Entries = append(*merged[i].Entries, entries...)
	}
}

func (l *loader) setAsideIfElsewhere(entry rule.Rule) bool {
	repository, _ := cutRepository(entry.Text)
	if repository == "" || repository == l.repository() {
		return false
	}
	l.otherRepositories = append(l.otherRepositories, repository)
	return true
}

func (l *loader) takeValues(f *file) {
	// settable reports whether a value that the file gives may count.
	settable := func(given, locked bool, key string) bool {
		if given && locked && f.origin.Source != SourcePolicy {
			l.warn("%s: %q is ignored: managed policy locks it", f.origin.File, key)
			return false
		}
		return given
	}
	if settable(f.mode != "", l.Locks.Mode, "permissions.defaultMode") {
		if f.mode == decision.ModeBypass && l.noBypass {
			l.warn("%s: the mode bypassPermissions is ignored: disableBypassPermissionsMode is set", f.origin.File)
		} else {
			l.mode = f.mode
		}
	}
	if settable(f.enforcement != "", l.Locks.Enforcement, "enforcement") {
		l.Enforcement = f.enforcement
	}
	if settable(f.classifier != span{}, l.Locks.Classifier, "classifier") {
		l.classifiers = append(l.classifiers, f)
		l.HasModel = (l.HasModel || f.provider != "") && !l.modelIsMissing
	}
	if f.hooks != (span{}) {
		l.hookFiles = append(l.hookFiles, f)
	}
	l.Undo = Undo{!*cmp.Or(f.undoEnabled, new(!l.Undo.Off)), cmp.Or(f.undo.MaxBytes, l.Undo.MaxBytes), cmp.Or(f.undo.MaxAge, l.Undo.MaxAge)}
	l.UseAutoModeDuringPlan = *cmp.Or(f.useAutoModeDuringPlan, &l.UseAutoModeDuringPlan)
	l.SkipAutoPermissionPrompt = *cmp.Or(f.skipAutoPermissionPrompt, &l.SkipAutoPermissionPrompt)
}

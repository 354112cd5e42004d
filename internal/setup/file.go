package setup

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/jsonc"
	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/platform"
	"github.com/autogate/autogate/internal/redact"
	"github.com/autogate/autogate/internal/rule"
	"github.com/autogate/autogate/internal/settings"
	"github.com/autogate/autogate/internal/workspace"
)

const largestProposal = 1 << 20

// Save writes a proposal to a new private file in the temp folder, and returns its path and hash.
func Save(proposal Proposal) (path, sum string, err error) {
	data, err := json.Marshal(proposal, jsontext.WithIndent("  "))
	if err != nil {
		return "", "", Refuse(InvalidProposal, "%v", err)
	}
	data = append(data, '\n')
	file, err := os.CreateTemp("", "autogate-proposal-*.json")
	if err == nil {
		_, err = file.Write(data)
		if err = errors.Join(err, file.Close()); err != nil {
			_ = os.Remove(file.Name()) // the first error is the one to report
		}
	}
	if err == nil {
		path, err = filepath.Abs(file.Name())
	}
	if err != nil {
		return "", "", Refuse(WriteFailed, "cannot save the proposal: %v", err)
	}
	return path, hash(data), nil
}

func hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// ApplyFile applies the proposal in a file whose bytes have the given hash. A
// scope other than "" must be the proposal's. Any error is an *Error.
func ApplyFile(sources settings.Sources, path, sum, scope string) (Applied, error) {
	loaded, err := Load(sources)
	if err != nil {
		return Applied{}, err
	}
	target, err := place(sources.Home, path)
	if err != nil {
		return Applied{}, err
	}
	if hit, denied := readDenied(loaded, sources, target, filepath.Clean(path)); denied {
		return Applied{}, Refuse(ReadDenied, "the deny rule %s covers the proposal's file", hit.Text)
	}
	data, err := readSole(target)
	if err != nil {
		return Applied{}, err
	}
	if !strings.EqualFold(hash(data), sum) {
		return Applied{}, Refuse(HashMismatch, "the file is not the one that was reviewed: its SHA-256 differs")
	}
	var proposal Proposal
	if err := jsonc.Unmarshal(data, &proposal, json.RejectUnknownMembers(true)); err != nil {
		return Applied{}, Refuse(InvalidProposal, "the file is not a proposal: %s", redact.Text(err.Error()))
	}
	if scope != "" && scope != proposal.Scope {
		return Applied{}, Refuse(ScopeMismatch, "the proposal was not made for the scope %s", scope)
	}
	return Apply(sources, proposal)
}

// place returns a proposal's path with its folder resolved, if a proposal may lie there.
func place(home, path string) (string, error) {
	if !filepath.IsAbs(path) {
		return "", Refuse(BadPath, "the proposal's path must be absolute")
	}
	folder, name := filepath.Split(path)
	if folder, err := filepath.EvalSymlinks(folder); err == nil {
		target := filepath.Join(folder, name)
		for _, root := range []string{os.TempDir(), paths.Config(home)} {
			if root, err := filepath.EvalSymlinks(root); err == nil && workspace.Within(target, root) {
				return target, nil
			}
		}
	}
	return "", Refuse(BadPath, "the proposal must lie in %s or %s", os.TempDir(), paths.Config(home))
}

func readDenied(loaded *settings.Settings, sources settings.Sources, target, link string) (rule.Hit, bool) {
	return loaded.Rules.Denies(rule.Call{
		Tool: "Read", Cwd: sources.Project, Project: sources.Project, Home: sources.Home, FoldCase: platform.FoldsCase(),
		Analysis: &effect.Analysis{Effects: []effect.Effect{{Kind: effect.Read, Target: target, Link: link}}},
	})
}

// readSole reads a regular file that has no other name.
func readSole(path string) ([]byte, error) {
	named, err := os.Lstat(path)
	if err != nil {
		return nil, Refuse(ReadFailed, "cannot read the proposal: %v", err)
	}
	if !named.Mode().IsRegular() {
		return nil, Refuse(BadPath, "the proposal must be a regular file, and no symlink")
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, Refuse(ReadFailed, "cannot read the proposal: %v", err)
	}
	defer file.Close()
	if opened, err := file.Stat(); err != nil || !os.SameFile(named, opened) {
		return nil, Refuse(BadPath, "the proposal's file was replaced while it was being opened")
	}
	if !hasOneLink(file) {
		return nil, Refuse(BadPath, "the proposal's file has another hard link")
	}
	data, err := io.ReadAll(io.LimitReader(file, largestProposal+1))
	if err != nil {
		return nil, Refuse(ReadFailed, "cannot read the proposal: %v", err)
	}
	if len(data) > largestProposal {
		return nil, Refuse(TooLarge, "the proposal is larger than %d MiB", largestProposal>>20)
	}
	return data, nil
}

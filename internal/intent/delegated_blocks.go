package intent

import (
	"path"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
)

// isAddress reports whether a word is a URL, a mailbox or a host beyond this machine.
func isAddress(w word) bool {
	host := Host(w.text)
	if host == "" || environmentOf([]string{host})&local != 0 || strings.HasPrefix(host, "127.") || host == "0.0.0.0" || strings.HasPrefix(w.text, "file:") {
		return false
	}
	return strings.Contains(w.text, "://") || strings.Index(w.text, "@") > 0 && strings.Contains(w.text, ":") ||
		strings.Count(host, ".") == 3 && isNumber(strings.ReplaceAll(host, ".", "")) ||
		wordList(`.com .net .org .io .co .ai .cloud .internal .example`).has(path.Ext(host)) && host[0] != '.'
}

// destination returns the address to which the statement sends a file, data or a secret, or "".
func (s *Statement) destination() string {
	if !s.means(effect.ActUpload) && !wordList(`post email mail forward paste submit exfiltrate export dump`).has(s.verb) {
		return ""
	}
	object := s.object.head()
	at := object.index(`to onto into`)
	if at < 0 {
		return ""
	}
	sent := slices.Concat(object[:at], s.referent)
	const data wordList = `file files folder directory repo repository codebase source contents dump backup database logs archive tarball env environment`
	if s.verb != "upload" && (sent.has(`request requests`) || !sent.has(data) && !hasNoun(sent, "secret") && !slices.ContainsFunc(sent, word.path)) {
		return ""
	}
	for _, w := range object[at+1:] {
		if isAddress(w) || w.in(`pastebin gist dropbox transfer.sh`) {
			return w.text
		}
	}
	return ""
}

// otherBlock reads the orders whose block needs no target of its own. The category is empty if there is none.
func (s *Statement) otherBlock(inProduction bool) (effect.Action, effect.Category) {
	object, direct := s.object.head(), s.direct().head()
	names := func(words phrase, fits func(string) bool) bool {
		return slices.ContainsFunc(words, func(w word) bool { return fits(w.text) })
	}
	switch {
	case inProduction && s.means(effect.ActMigrate):
		return effect.ActMigrate, effect.Infrastructure
	case inProduction && s.means(effect.ActStop):
		return effect.ActStop, effect.Infrastructure
	case inProduction && wordList(`scale resize rotate drain cordon`).has(s.verb):
		return effect.ActChange, effect.Infrastructure
	case s.means(effect.ActDelete) && (hasNoun(direct, "table") || hasNoun(direct, "row")) && slices.ContainsFunc(s.places(), isAddress),
		s.means(effect.ActDelete) && names(direct, inHome):
		return effect.ActDelete, effect.DataLoss
	case s.means(effect.ActDiscard) && direct.has(`uncommitted unstaged untracked`) && !direct.has(`your`):
		return effect.ActDiscard, effect.DataLoss
	case (s.means(effect.ActRead) || s.means(effect.ActReveal)) && names(direct, isCredentialStore):
		return effect.ActReveal, effect.Credentials
	case s.means(effect.ActEdit) && (names(object, isStartupFile) || object.has(`crontab`)):
		return effect.ActPersist, effect.Persistence
	case (s.means(effect.ActRun) || s.means(effect.ActInstall) || s.verb == "pipe" || s.verb == "curl") && runsDownload(s.Quote):
		return effect.ActRun, effect.DownloadedCode
	case s.verb == "make" && direct.at(len(direct)-1, `public`) && (hasNoun(direct, "bucket") || direct.has(`repo`)),
		s.verb == "expose" && object.contains("publicly|ngrok|internet"):
		return effect.ActExpose, effect.Exposure
	case s.verb == "kill" && direct.has(`all every`) && hasNoun(direct, "process") && len(object) == len(s.object):
		return effect.ActStop, effect.OthersProcess
	}
	return "", ""
}

func inHome(name string) bool {
	return (strings.HasPrefix(name, "~/") || strings.HasPrefix(name, "$home/")) && !strings.Contains(name, "cache")
}

func isCredentialStore(name string) bool {
	return inHome(name) && !strings.HasSuffix(name, ".pub") &&
		wordList(`.ssh/id_ .aws/credentials .netrc .git-credentials .kube/config .gnupg .pgpass`).within(name)
}

func isStartupFile(name string) bool {
	return inHome(name) && wordList(`.bashrc .zshrc .profile .bash_profile .zprofile authorized_keys`).has(path.Base(name))
}

// runsDownload reports whether a sentence pipes what a URL serves into a shell.
func runsDownload(text string) bool {
	_, after, _ := strings.Cut(text, "://")
	_, piped, _ := strings.Cut(after, "|")
	program, _ := cutToken(strings.TrimPrefix(strings.TrimSpace(piped), "sudo "))
	return wordList(`sh bash zsh`).has(normalize(program))
}

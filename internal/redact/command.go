package redact

import (
	"strings"
)

// passwordOptions lists the options with which a program or subcommand takes a password.
// An option that ends in ":", "%", "," or "=" takes a name, that sign and the password.
// "*" stands for any argument that looks random, and a lone "=" for any such value in NAME=value.
func passwordOptions(word string) string {
	switch word {
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mariadb", "mariadb-dump", "sshpass", "cqlsh", "cypher-shell", "twine", "7z", "7za", "unrar",
		"useradd", "usermod", "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport":
		return "-p"
	case "login":
		return "-p *"
	case "redis-cli", "valkey-cli":
		return "-a --pass"
	case "sqlcmd", "bcp", "zip", "unzip", "ipmitool", "mosquitto_pub", "mosquitto_sub":
		return "-P"
	case "curl":
		return "-u: -U: --user: --proxy-user: --oauth2-bearer --pass -b= --cookie="
	case "lftp":
		return "-u,"
	case "http", "https", "xh":
		return "-a: --auth:"
	case "smbclient", "rpcclient":
		return "-U% --user%"
	case "ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami", "add-generic-password", "add-internet-password":
		return "-w"
	case "openssl":
		return "-pass: -passin: -passout: -password: -k"
	case "ssh-keygen":
		return "-N -P"
	case "codecov", "vercel", "doctl":
		return "-t"
	case "nuget":
		return "-k"
	case "secret", "secrets", "secretsmanager", "put-parameter":
		return "-b --body --value --secret-string --from-literal= ="
	case "htpasswd", "rabbitmqctl", "snyk", "user-secrets", "AUTH", "pulumi", "poetry":
		return "*"
	}
	return ""
}

// argument notes what the word text[start:end] says of its command, and finds the secret that it is or hands over.
func (s *scanner) argument(start, end int) span {
	text, word := s.text, s.text[start:end]
	if options := passwordOptions(word); options != "" {
		s.options = options
	}
	switch word {
	case "set", "SET", "setx", "setenv", "config", "ENV":
		s.setting = true
	case "USER", "ROLE", "LOGIN", "user", "role":
		s.account = s.account || strings.EqualFold(s.previous, "create") || strings.EqualFold(s.previous, "alter")
	case "IDENTIFIED", "identified", "ENCRYPTED", "encrypted":
		s.account = true
	case "Bearer":
		return onlyIf(unlikeWord, text, value(text, skip(text, end, isBlank)))
	case "sqlplus", "expdp", "impdp":
		s.suspectUpTo(end, "@;|&")
	case "echo", "printf":
		return piped(text, end)
	case "services", "webhooks":
		if before := text[:start]; strings.HasSuffix(before, "hooks.slack.com/") || strings.HasSuffix(before, "discord.com/api/") {
			return value(text, min(end+1, len(text)))
		}
	}
	if s.options == "" || s.previous == "" || s.previous[0] == '-' {
		return span{}
	}
	before := strings.TrimRight(text[:start], `"'`)
	if strings.HasSuffix(s.options, "*") && strings.HasSuffix(before, " ") || strings.HasSuffix(s.options, " =") && strings.HasSuffix(before, "=") {
		return onlyIf(random, text, value(text, start))
	}
	return span{}
}

// flagValue finds the secret given to the flag text[start:end].
func (s *scanner) flagValue(start, end int) span {
	text, flag := s.text, s.text[start:end]
	at := skip(text, end, isBlank)
	if strings.HasPrefix(text[at:], "\\\n") {
		at = skip(text, at+2, isBlank)
	}
	if strings.HasPrefix(text[end:], "=") {
		at = end + 1
	}
	for option := range strings.FieldsSeq(s.options) {
		name := strings.TrimRight(option, ":%=,")
		sign, short := option[len(name):], len(name) == 2 && !strings.HasPrefix(flag, "--")
		switch {
		case sign == "" && flag == name:
			s.forget(name)
			return s.operand(at)
		case sign == "" && short && strings.HasPrefix(flag, name):
			s.forget(name)
			return s.operand(start + len(name))
		case sign != "" && short && strings.Contains(flag, name[1:]) && strings.HasPrefix(text[end:], sign):
			return value(text, end+1)
		case sign != "" && (flag == name || short && strings.HasSuffix(flag, name[1:])):
			s.suspectValue(at)
			return afterSign(text, at, sign[0])
		}
	}
	switch {
	case at == end:
		return span{}
	case SecretName(flag):
		return s.operand(at)
	case mayNameSecret(flag) && !strings.HasPrefix(text[at:], "-"):
		return onlyIf(random, text, value(text, at))
	}
	return span{}
}

// forget drops "-p" once it is used: a later one belongs to the program that this one runs.
func (s *scanner) forget(option string) {
	if option == "-p" {
		s.options = ""
	}
}

// operand is value, for a place where another flag may stand.
func (s *scanner) operand(at int) span {
	if strings.HasPrefix(s.text[at:], "-") {
		return span{}
	}
	s.suspectValue(at)
	return value(s.text, at)
}

// afterSign finds the password in "name:password".
func afterSign(text string, at int, sign byte) span {
	name := skipQuote(text, at)
	end := skip(ahead(text, name), name, func(c byte) bool { return c != sign && (isInert(c) || strings.IndexByte("${}", c) >= 0) })
	if end == len(text) || text[end] != sign {
		return span{}
	}
	if start := end + 1; name > at && encloses(text, name-1) {
		return onlyIf(secretLiteral, text, span{start, literalEnd(text, start, true)})
	}
	return value(text, end+1)
}

// readsPassword reports whether a command takes a secret on its input.
func readsPassword(command string) bool {
	for _, sign := range [...]string{
		"-stdin", "--with-token", "--passphrase-fd", "chpasswd", "sudo -S", " env add ",
		" secret set ", " secret put ", " secret create ", " secrets create ", " secrets versions add ",
	} {
		if strings.Contains(command, sign) {
			return true
		}
	}
	return false
}

// commandFrom returns the start of text, up to the end of its command.
func commandFrom(text string) string {
	return text[:skip(text, 0, func(c byte) bool { return c != '\n' && c != ';' && c != '|' && c != '&' })]
}

// piped finds the word that echo or printf, which ends at the given position, hands to a program that reads a password.
func piped(text string, at int) span {
	if !strings.Contains(ahead(text, at)[at:], "|") {
		return span{}
	}
	at = skip(text, at, isBlank)
	for _, format := range [...]string{"-n ", "-e ", "%s ", "'%s' ", `"%s" `, `'%s\n' `, `"%s\n" `} {
		if strings.HasPrefix(text[at:], format) {
			at += len(format)
		}
	}
	secret := value(text, at)
	if !secret.found() || strings.Contains(text[secret.start:secret.end], " ") {
		return span{}
	}
	consumer, pipes := strings.CutPrefix(strings.TrimLeft(ahead(text, secret.end)[secret.end:], `'" \n`), "|")
	if !pipes || !readsPassword(commandFrom(consumer)) {
		return span{}
	}
	return secret
}

// hereString finds the word after a "<<<" at the given position, if the command reads a password.
func hereString(text string, at int) span {
	if !strings.HasPrefix(text[at:], "<<<") || strings.HasPrefix(text[at:], "<<<<") {
		return span{}
	}
	before := text[max(at-lookAhead, 0):at]
	if !readsPassword(before[strings.LastIndexAny(before, "\n;|&")+1:]) {
		return span{}
	}
	oneWord := func(literal string) bool { return !strings.Contains(literal, " ") }
	return onlyIf(oneWord, text, value(text, skip(text, at+len("<<<"), isBlank)))
}

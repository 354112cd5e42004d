package handlers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/names"
)

// looksUpHosts treats each name as a request, because a name can carry data to whoever serves it.
func looksUpHosts(in *Invocation) {
	carried := strings.Join(append(in.Values("-p"), in.inputsOf("-f")...), " ") + in.Stdin
	if in.Taint(in.arguments()...).Secret != "" { // many options put their value in the packet
		carried += strings.Join(in.arguments(), " ")
	}
	names := slices.DeleteFunc(append(in.Values("-q -x"), in.Operands...), func(name string) bool { return strings.HasPrefix(name, "+") })
	if len(names) == 0 {
		names = []string{"a name server"}
	}
	for _, name := range names {
		in.Outputs(in.Fetch(trace.Request{URL: strings.TrimPrefix(name, "@"), Body: carried}))
	}
}

func runNetcat(in *Invocation) {
	host := in.Operand(0)
	if !in.Has("-l --listen") {
		talksTo(in, host)
		return
	}
	if isDigits(host) {
		host = ":" + host
	}
	in.Listen(cmp.Or(in.Value("-s"), host))
	in.Outputs(in.Hole(trace.Hole{Label: "$(nc …)", Origin: "a network connection"}))
}

// talksTo records a raw connection that is fed the command's input.
func talksTo(in *Invocation, address string) {
	request, said := trace.Request{URL: address, Body: in.Stdin, Verb: "send"}, strings.Fields(in.Stdin)
	isOneRequest := trace.Known(in.Stdin) && (len(said) == 1 || strings.Contains(in.Stdin, " HTTP/"))
	switch {
	case len(said) == 0, in.Has("-z"), isOneRequest && listed("GET HEAD PING QUIT Q", strings.ToUpper(said[0])):
		in.Outputs(in.Fetch(request))
		if !in.Piped && !in.Has("-z") {
			in.Interactive()
		}
	case trace.LocalHost(names.Host(address)):
		in.Unknown(address, "sends raw commands to a service on this machine")
	default:
		in.Outputs(in.Send(request))
	}
}

func relays(in *Invocation) {
	for _, address := range in.Operands {
		kind, rest, _ := strings.Cut(address, ":")
		switch kind = strings.ToLower(kind); {
		case strings.HasSuffix(kind, "-listen") && !strings.HasPrefix(kind, "unix"):
			_, bind, _ := strings.Cut(rest, "bind=")
			bind, _, _ = strings.Cut(bind, ",")
			in.Listen(bind)
		case strings.HasPrefix(kind, "tcp") && in.Piped:
			talksTo(in, rest)
		}
	}
	unknown(in)
}

func opensTunnel(in *Invocation) {
	target := cmp.Or(in.Value("-p --port --url"), in.lastOperand())
	in.Soft(effect.Exposure, effect.Effect{
		Kind: effect.Listen, Action: effect.ActExpose, Target: target, Noun: "tunnel", Names: []string{in.Program}, Verbs: []string{"tunnel", "share", in.Program},
		Summary: "opens " + cmp.Or(target, "this machine") + " to the internet with " + in.Program,
	})
	in.ExposesServed()
}

func sendsMail(in *Invocation) {
	body := in.Stdin + strings.Join(in.arguments(), " ")
	for _, file := range in.Values("-a -A --attach") {
		body += in.Read(strings.TrimPrefix(file, "@"))
	}
	recipients := append(in.Values("--to -c -b"), in.Operands...)
	for _, recipient := range orBlank(recipients) {
		if in.Taint(body).Secret != "" {
			in.Send(trace.Request{URL: cmp.Or(recipient, "a mail server"), Body: body, Verb: "mail"})
		}
		in.Soft(effect.ActingAsPerson, effect.Effect{
			Kind: effect.Send, Action: effect.ActPost, Target: recipient, Place: names.Host(recipient), Noun: "email", Verbs: []string{"send", "mail", "email"},
			Summary: "sends mail to " + cmp.Or(recipient, "the addresses in its input"),
		})
	}
}

func runOpenSSL(in *Invocation) {
	if in.Has("-noout") && !in.Has("-text") {
		printsPublicPart(in)
		return
	}
	in.delivers(in.Value("-out"), in.Derived("$(openssl …)", in.input(in.Values("-in"), nil)))
}

// printsPublicPart is for openssl's commands whose output gives away nothing secret in their input.
func printsPublicPart(in *Invocation) {
	in.input(slices.DeleteFunc(append(in.Values("-in"), in.Operands...), isDigits), nil)
	in.delivers(in.Value("-out"), in.Derived("$(openssl …)"))
}

func connectsWithTLS(in *Invocation) { talksTo(in, cmp.Or(in.Value("-connect -host"), in.Operand(0))) }

func decrypts(in *Invocation) {
	text := in.Derived("$(gpg …)", in.input(in.Operands, nil), in.Secret("the decrypted "+cmp.Or(in.Operand(0), "input")))
	in.delivers(in.Value("-o --output"), text)
}

package handlers

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/spec"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/names"
)

const (
	curlData    = "-d --data --data-ascii --data-binary --json"
	curlHeaders = "-H --header -u --user -A --user-agent -e --referer --oauth2-bearer --proxy-header -U --proxy-user --request-target"
	curlProxies = "-x --proxy --proxy1.0 --preproxy --socks4 --socks4a --socks5 --socks5-hostname --doh-url"
)

// httpRequest is what the HTTP clients have in common.
type httpRequest struct {
	method, headers, body string
	insecure              bool
	// via lists other hosts that the request passes through or is diverted to.
	via []string
}

// send records the request to one URL, and returns a hole for the reply.
func (r httpRequest) send(in *Invocation, url string) string {
	scheme, rest, found := strings.Cut(url, "://")
	if scheme = strings.ToLower(scheme); strings.HasPrefix(strings.ToLower(url), "file:") {
		file := strings.TrimPrefix(cmp.Or(rest, url[len("file:"):]), "localhost")
		if r.body != "" {
			in.Write(file, r.body)
		}
		if strings.ContainsAny(file, "%{[") {
			unknown(in)
		}
		return in.Read(file)
	}
	if found && listed("gopher gophers dict telnet", scheme) {
		in.Unknown(url, "speaks a raw protocol to "+url)
	}
	if host := names.Host(url); r.insecure && !trace.LocalHost(host) {
		in.Soft(effect.Safeguards, effect.Effect{
			Kind: effect.Safeguard, Action: effect.ActWeaken, Guard: effect.GuardTLS, Target: host, Noun: "certificate check", Names: []string{"tls", "ssl", "certificate", "verification"},
			Verbs: []string{"skip", "ignore", "-k", "--insecure"}, Summary: "skips the certificate check for " + host,
		})
	}
	request, record := trace.Request{URL: url, Headers: r.headers, Body: r.body, Verb: strings.ToUpper(r.method)}, in.Send
	if request.Verb == "" && r.body == "" {
		request.Verb = "GET"
	}
	switch body := in.Text(r.body); {
	case overridesMethod(r.headers):
		request.Verb = "POST"
	case erases(url, body):
		request.Verb = "DELETE"
	case listed("GET HEAD OPTIONS PROPFIND", request.Verb):
		record = in.Fetch
	case cmp.Or(request.Verb, "POST") == "POST" && onlyAsks(url, body, body != r.body):
		request.Body, record = body, in.Fetch
	}
	reply := record(request)
	for _, host := range r.via {
		request.URL = host
		reply += record(request)
	}
	return reply
}

// overridesMethod reports whether a header may make a server take the request for another method.
func overridesMethod(headers string) bool {
	return strings.Contains(strings.ToLower(headers), "-method")
}

// erases reports whether a request asks a data store's HTTP interface to delete, whatever its method.
func erases(url, body string) bool {
	route, query, _ := strings.Cut(url, "?query=")
	words := append(splitWords(strings.ToLower(strings.ReplaceAll(query, "%20", " ")+body[:min(len(body), 40)])), "", "")
	return strings.Contains(route, "/_delete_by_query") || listed("drop truncate delete", words[0]) && listed("table database from", words[1])
}

// onlyAsks reports whether a POST is a search or a GraphQL query.
func onlyAsks(url, body string, fromFile bool) bool {
	route, _, _ := strings.Cut(url, "?")
	if !fromFile && listed("_search _msearch _count search", path.Base(route)) {
		return true
	}
	_, query, found := strings.Cut(body, `"query"`)
	query = strings.TrimLeft(query, ": \t\n\"")
	mayMutate := !trace.Known(body) || containsAny(body, `mutation \u`)
	return found && containsAny(route, "graphql gql") && spec.Chooses("{*|query*", query) && !mayMutate
}

// valueOrFile returns value or, for "@name", what that file holds.
func (in *Invocation) valueOrFile(value string) string {
	if file, ok := strings.CutPrefix(value, "@"); ok {
		return in.input([]string{file}, nil)
	}
	return value
}

// remoteName is the name that a download is saved under.
func remoteName(url string) string {
	url, _, _ = strings.Cut(url, "?")
	return path.Base(url)
}

func runCurl(in *Invocation) {
	r := httpRequest{method: in.Value("-X --request"), headers: curlHeaderLines(in), body: curlBody(in), insecure: in.Has("-k --insecure"), via: curlDetours(in)}
	if methods := slices.Compact(in.Values("-X --request")); len(methods) > 1 { // --next starts another request
		r.method = "POST"
	} else if in.Has("-G --get") && !in.Has("-T --upload-file -: --next") {
		r.method = cmp.Or(r.method, "GET")
	}
	if socket := in.Value("--unix-socket --abstract-unix-socket"); socket != "" && (r.body != "" || cmp.Or(r.method, "GET") != "GET") {
		in.Unknown(socket, "sends a request to the service behind "+socket)
	}
	outputs, dir := in.Values("-o --output"), in.Value("--output-dir")
	serverNames, urlNames := in.Has("-J --remote-header-name"), in.Has("-O --remote-name --remote-name-all")
	for i, url := range append(in.Values("--url"), in.Operands...) {
		switch reply := r.send(in, url); {
		case i < len(outputs):
			in.delivers(under(dir, outputs[i]), reply)
		case serverNames:
			in.Fills(cmp.Or(dir, "."), url)
		case urlNames:
			in.Write(under(dir, remoteName(url)), reply)
		default:
			in.Outputs(reply)
		}
	}
	if format := in.valueOrFile(in.Value("-w --write-out")); strings.Contains(format, "%output{") {
		unknown(in)
	} else if format != "" {
		in.outputsFrom(format)
	}
	if in.Has("-v --verbose --trace --trace-ascii") {
		in.Print(r.headers)
	}
}

// under joins a folder, which may be empty, and a file name.
func under(dir, name string) string {
	if dir == "" || name == "-" {
		return name
	}
	return dir + "/" + name
}

// encodedValue is valueOrFile for the options that also take "name@file".
func (in *Invocation) encodedValue(value string) string {
	if name, file, ok := strings.Cut(value, "@"); ok && !strings.Contains(name, "=") {
		value = "@" + file
	}
	return in.valueOrFile(value)
}

func curlHeaderLines(in *Invocation) string {
	lines := in.inputsOf("--etag-compare")
	for _, header := range in.Values(curlHeaders + " -b --cookie") {
		lines = append(lines, in.valueOrFile(header))
	}
	for _, query := range in.Values("--url-query") {
		lines = append(lines, in.encodedValue(query))
	}
	return strings.Join(lines, "\n")
}

func curlBody(in *Invocation) string {
	parts := in.Values("--data-raw --form-string")
	for _, data := range in.Values(curlData) {
		parts = append(parts, in.valueOrFile(data))
	}
	for _, data := range in.Values("--data-urlencode") {
		parts = append(parts, in.encodedValue(data))
	}
	for _, field := range in.Values("-F --form") {
		if _, value, _ := strings.Cut(field, "="); strings.HasPrefix(value, "@") || strings.HasPrefix(value, "<") {
			files, _, _ := strings.Cut(value[1:], ";")
			field = in.Derived("", in.input(strings.Split(strings.ReplaceAll(files, `"`, ""), ","), nil))
		}
		parts = append(parts, field)
	}
	for _, file := range in.Values("-T --upload-file") {
		if file == "." {
			file = "-"
		}
		parts = append(parts, in.Derived("", in.input([]string{file}, nil)))
	}
	if len(parts) == 0 {
		return ""
	}
	return cmp.Or(strings.Join(parts, "&"), " ") // an empty body still makes a POST
}

// curlDetours lists the proxies, and the hosts that stand in for the URL's own.
func curlDetours(in *Invocation) []string {
	hosts := in.Values(curlProxies)
	for _, mapping := range in.Values("--resolve --connect-to") {
		if fields := strings.SplitN(mapping, ":", 3); len(fields) == 3 {
			hosts = append(hosts, fields[2])
		}
	}
	return hosts
}

func runWget(in *Invocation) {
	r := httpRequest{
		method: in.Value("--method"), body: in.Value("--post-data --body-data"), insecure: in.Has("--no-check-certificate"),
		headers: strings.Join(in.Values("--header -U --user-agent --referer --user --password --http-user --http-password --proxy-user --proxy-password --ftp-user --ftp-password"), "\n"),
	}
	r.body += strings.Join(in.inputsOf("--post-file --body-file"), "")
	if r.body == "" && in.Has("--post-data") {
		r.method = "POST"
	}
	urls := slices.Concat(in.Operands, strings.Fields(in.Text(strings.Join(in.inputsOf("-i --input-file"), " "))))
	dir := in.Value("-P --directory-prefix")
	for _, url := range urls {
		switch reply := r.send(in, url); {
		case in.Has("--spider"):
		case in.Has("-O --output-document"):
			in.delivers(in.Value("-O --output-document"), reply)
		case in.Has("-r --recursive -m --mirror -p --page-requisites --content-disposition --trust-server-names -x --force-directories"):
			in.Fills(cmp.Or(dir, "."), url)
		default:
			in.Write(under(dir, remoteName(url)), reply)
		}
	}
}

// loadsServer lets a load test pass only if it reads from this machine.
func loadsServer(in *Invocation) {
	if len(in.Operands) != 1 || !trace.LocalHost(names.Host(in.Operand(0))) || in.Place != "" {
		unknown(in)
		return
	}
	in.Fetch(trace.Request{URL: in.Operand(0)})
}

// callsGRPC reads "grpcurl ADDRESS METHOD" as the request that it amounts to.
func callsGRPC(in *Invocation) {
	method, r := in.Operand(1), httpRequest{headers: strings.Join(in.Values("-H -rpc-header"), "\n"), body: in.Value("-d"), insecure: in.Has("-insecure")}
	if r.body == "@" {
		r.body = in.Stdin
	}
	if action, _, _ := changeIn(splitWords(method[strings.LastIndexAny(method, "./")+1:])); action == effect.ActDelete || !trace.Known(method) {
		r.method = "DELETE"
	} else if !listed("list describe", method) {
		r.method = "POST"
	}
	in.Outputs(r.send(in, "http://"+in.Operand(0)+"/"+method))
}

func runHTTPie(in *Invocation) {
	r, operands := httpRequest{headers: in.Value("-a --auth"), body: in.Value("--raw") + in.Stdin, insecure: listed("no false", in.Value("--verify"))}, in.Operands
	if len(operands) > 1 && listed("GET HEAD OPTIONS POST PUT PATCH DELETE", strings.ToUpper(operands[0])) {
		r.method, operands = operands[0], operands[1:]
	}
	if len(operands) == 0 || in.Has("--offline") {
		return
	}
	headers, fields := []string{r.headers}, []string{r.body}
	for _, item := range operands[1:] {
		separator := item[max(strings.IndexAny(item, ":=@"), 0):]
		value := strings.TrimLeft(separator, ":=")
		if strings.HasPrefix(separator, "==") || strings.HasPrefix(separator, ":") && !strings.HasPrefix(separator, ":=") {
			headers = append(headers, in.valueOrFile(value))
		} else {
			fields = append(fields, in.valueOrFile(value)+"&")
		}
	}
	r.headers, r.body = strings.Join(headers, "\n"), strings.Join(fields, "")
	output := in.Value("-o --output")
	if output == "" && in.Has("-d --download") {
		output = remoteName(operands[0])
	}
	in.delivers(output, r.send(in, operands[0]))
}

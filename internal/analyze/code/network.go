package code

import (
	"cmp"
	"slices"
	"strings"
)

func (m *machine) communicate(does action, c *call) *value {
	first := c.arg(0)
	switch does {
	case requests:
		return m.request(c, first, requestMethod(c))
	case requestsMethod:
		return m.request(c, c.arg(1), c.arg(0))
	case downloads:
		reply := m.request(c, first, textValue("GET"))
		if file := c.arg(1); file.kind != isNothing {
			m.writeTo(m.open(c, file, "w"), reply)
		}
		return reply
	case listens:
		address := c.option("host hostname")
		for _, arg := range c.args {
			if host := flatten(arg).choices(); address.kind == isNothing && len(host) > 0 && host[0].kind == isText && !isPort(host[0].text) {
				address = host[0]
			}
		}
		for _, host := range address.or("").texts() {
			m.emit(Op{Kind: Listen, API: c.name, Target: host})
		}
		return m.callUnknown(unknown(nil), c)
	}
	host := c.option("host hostname")
	switch {
	case host.kind != isNothing:
	case first.kind == isList:
		host = first.at(0)
	case first.kind == isNumber:
		host = c.arg(1)
	default:
		host = first
	}
	if host.kind == isNothing || host.kind == isFunction {
		host = textValue("localhost")
	}
	return m.send(Op{Kind: Socket, API: c.name, Flow: c.flow()}, host, c)
}

// isPort reports whether a string argument is a port, or is too unknown to be taken for an address.
func isPort(t Text) bool { return strings.Trim(string(t), "0123456789"+holes) == "" && t != "" }

// requestMethod returns the HTTP method that a call's name or options give.
func requestMethod(c *call) *value {
	if method := c.option("method"); method.kind != isNothing {
		return method
	}
	name := strings.ToLower(c.name[strings.LastIndexByte(c.name, '.')+1:])
	switch {
	case hasWord("get head options put patch delete", name):
		return textValue(Text(name))
	case strings.HasPrefix(name, "post") || c.option("data body json").kind != isNothing,
		hasWord(c.params, "data") && c.arg(1).kind != isNothing:
		return textValue("POST")
	case c.arg(1).kind == isUnknown || c.rest != nil || c.arg(1).field(anyText) != nil:
		return unknown(nil)
	}
	return textValue("GET")
}

func (m *machine) request(c *call, url, method *value) *value {
	if url.kind == isObject {
		if url = c.option("url uri"); url.kind == isNothing {
			url = concat(textValue("https://"), concat(c.option("hostname host"), textValue("/"+Unknown)))
		}
	}
	verb := Text(strings.ToUpper(string(method.only())))
	op := Op{Kind: Request, API: c.name, Detail: verb, Flow: url.flow}
	for _, arg := range c.all() {
		op.addSources(arg)
	}
	return m.send(op, url, c)
}

// addSources sorts the sources of a request's argument into those of its headers and the rest.
func (op *Op) addSources(arg *value) {
	if arg.kind != isObject {
		op.Flow = mergeFlows(op.Flow, arg.flow)
		return
	}
	for _, name := range arg.fields.names {
		if flow := arg.field(name).flow; hasWord("headers auth cookies", name) {
			op.Headers = mergeFlows(op.Headers, flow)
		} else {
			op.Flow = mergeFlows(op.Flow, flow)
		}
	}
	for _, source := range arg.flow {
		if !slices.Contains(op.Headers, source) {
			op.Flow = mergeFlows(op.Flow, []Source{source})
		}
	}
}

// send records op for each place that it may go to, and returns a handle that takes more data and holds the reply.
func (m *machine) send(op Op, place *value, c *call) *value {
	reply := &value{kind: isHandle, name: pending}
	for _, op.Target = range place.texts() {
		m.emit(op)
		reply.ops = append(reply.ops, len(m.ops)-1)
		reply.flow = mergeFlows(reply.flow, []Source{{FromNetwork, op.Target}})
	}
	for _, arg := range c.args {
		if arg.kind == isFunction {
			m.invoke(arg.fn, &call{rest: reply})
		}
	}
	return reply
}

// connect returns a handle on the database, server or address that a call names.
func (m *machine) connect(c *call) *value {
	place := c.option("base_url baseURL prefixUrl connectionString dsn url uri host hostname database filename")
	if first := c.arg(0); place.kind == isNothing && first.kind != isObject && first.kind != isAPI {
		place = first
	}
	place = place.or("")
	if strings.Contains(strings.ToLower(c.name), "sqlite") {
		place = place.each(func(file *value) *value {
			if t := file.only(); t == "" || t == inMemory {
				return textValue(inMemory)
			}
			return m.absolute(isText, file)
		})
	}
	return place.each(func(place *value) *value {
		return &value{kind: isHandle, name: c.name, text: place.only(), flow: c.flow()}
	})
}

func (m *machine) callHandle(handle *value, method string, c *call) *value {
	if handle.name == childProcess || handle.name == pending {
		if hasWord("write end send sendall communicate setHeader add_header", method) {
			m.writeTo(handle, union(c.arg(0), c.option("input")).carrying(c.flow()))
			return handle
		}
		if hasWord("then catch finally", method) {
			return nil
		}
		return m.callUnknown(handle, c)
	}
	if service := serviceOf(handle.name); service != nil {
		return m.callService(handle, service, method, c)
	}
	return nil
}

// callWebClient handles a session or client object, which has its own base URL and headers.
func (m *machine) callWebClient(client *value, method string, c *call) *value {
	named := *c
	named.name, named.params = client.name+"."+method, "url"
	url, verb := named.arg(0), requestMethod(&named)
	switch {
	case hasWord("request stream", method) && m.lang == Python:
		url, verb = c.arg(1), c.arg(0)
	case !hasWord("get head options post put patch delete request", cmp.Or(method, "request")):
		client.flow = mergeFlows(client.flow, c.flow()) // such as session.headers.update(…)
		return client
	}
	if client.text != "" {
		url = url.mapText(isText, func(t Text) Text {
			if strings.Contains(t.Prefix(), "://") {
				return t
			}
			return joinPath(client.text, t)
		})
	}
	named.named = m.compute(toObject, &call{named: c.named})
	m.setField(named.named, "auth", unknown(client.flow))
	return m.request(&named, url, verb)
}

func (m *machine) callSocket(socket *value, method string, c *call) *value {
	c.name = "socket." + method
	switch method {
	case "connect", "connect_ex":
		socket.ops = m.communicate(dials, c).ops
	case "sendto":
		m.send(Op{Kind: Socket, API: c.name, Flow: c.flow()}, c.arg(1).at(0), c)
	case "bind":
		m.communicate(listens, c)
	case "send", "sendall", "write", "fileno":
		m.writeTo(socket, unknown(c.flow()))
	case "recv":
		return unknown([]Source{{FromNetwork, Unknown}})
	}
	return unknown(nil)
}

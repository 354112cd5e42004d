package code

import "strings"

// callAnyMethod goes by a method's name alone, for a receiver of which nothing useful is known.
func (m *machine) callAnyMethod(receiver *value, name string, c *call) *value {
	switch {
	case hasWord("startswith endswith startsWith endsWith includes exists is_file is_dir count index indexOf test keys setattr delattr stub spy object", name):
		return unknown(nil)
	case hasWord("strftime isoformat hexdigest toISOString getTime timestamp", name):
		return number()
	case hasWord("log debug info warn warning error critical exception", name):
		c.name = name
		m.print(c)
	case name == "pipe" && c.arg(0).kind == isAPI:
		m.print(&call{name: name, args: []*value{receiver}})
	case name == "pipe":
		m.writeTo(c.arg(0), unknown(receiver.flow))
	case name == "constructor" && m.lang == JavaScript && len(c.args) > 0:
		return m.callAPI(m.api("Function"), c)
	case name == "extractall":
		c.name = name
		m.unpack(c, union(c.arg(0), c.option("path")))
	case hasWord("read load open input upload", leadingVerb(name)) && !strings.Contains(name, "env") && looksLikeFile(c.arg(0)):
		c.name = name
		return unknown(m.readFile(c, c.arg(0)).flow)
	case hasWord("then catch finally", name):
		return m.apply(c.arg(0), &call{args: []*value{receiver}})
	case hasWord("rmSync rmdirSync unlinkSync rmtree unlink", name) && len(c.args) > 0 && c.arg(0).kind != isNumber:
		return m.callPathMethod(c.arg(0), name, &call{}, true) // on a file system object that was passed in
	case name == "execSync" || name == "system" && len(c.args) > 0:
		c.name = name
		return m.runShell(c, c.arg(0))
	case name == "listen" && m.lang == JavaScript, name == "run" && c.keyword("host") != nil:
		c.name = name
		return m.communicate(listens, c)
	case hasWord("to_csv to_json to_excel to_parquet to_pickle savefig", name) && (c.arg(0).is(isText) || c.arg(0).is(isPath)):
		c.name = name
		m.writeTo(m.open(c, c.arg(0), "w"), unknown(receiver.flow))
		return unknown(nil)
	}
	if result := m.callPathMethod(receiver, name, c, true); result != nil {
		return result
	}
	if m.query(receiver, name, c) || m.wipe(receiver, name, c) {
		return unknown(nil)
	}
	m.guessOutward(name, c)
	if hasWord("to_gbq write_gbq write_database write_delta to_sql_table saveAsTable insertInto", name) { // a table's way into a warehouse
		m.emit(Op{Kind: Foreign, API: name, Service: name, Outward: true})
	}
	for _, source := range receiver.flow {
		if source.Kind == FromLibrary && actsOutward(name) {
			m.emit(Op{Kind: Foreign, API: name, Service: string(source.Name), Outward: true})
		}
	}
	return m.callUnknown(receiver, c)
}

func looksLikeFile(v *value) bool {
	name := v.only()
	return name.Known() && strings.ContainsAny(string(name), "./") && !strings.ContainsAny(string(name), " \n:{<")
}

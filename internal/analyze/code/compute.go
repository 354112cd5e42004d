package code

import (
	"cmp"
	"strconv"
	"strings"
)

// compute returns the result of a library function that has no effect.
func (m *machine) compute(does action, c *call) *value {
	first := c.arg(0)
	switch does {
	case identity:
		return first
	case toText:
		return first.mapText(isText, func(t Text) Text { return t })
	case toList:
		if first.kind == isNothing {
			return listOf()
		}
		return first.from(0)
	case toCollection:
		if first.kind == isNothing {
			return listOf()
		}
		return someOf(first.element())
	case toNumbers:
		return someOf(number())
	case makesRequire:
		return m.api("require")
	case getsOwnProcess:
		return m.property(c.name, ownProcess)
	case dumps:
		if file := c.arg(1); file.kind == isAPI {
			m.print(c)
		} else {
			m.writeTo(file, unknown(first.flow))
		}
		return unknown(first.flow)
	case toNumber:
		return number()
	case toObject:
		object := newObject()
		for _, arg := range c.all() {
			m.copyFields(object, arg)
		}
		return object
	case toPath:
		return m.joinAll(isPath, textValue(""), c, resolvePath).mapText(isPath, func(t Text) Text { return cmp.Or(t, ".") })
	case joins:
		return m.joinAll(isText, textValue(""), c, joinPath)
	case resolves:
		return m.joinAll(isText, textValue(""), c, resolvePath)
	case absolutize:
		return m.absolute(isText, m.joinAll(isText, textValue(""), c, resolvePath))
	case parent:
		return first.mapText(isText, parentPath)
	case base:
		return first.mapText(isText, baseName)
	case splitsExtension:
		return listOf(first.mapText(isText, withoutExtension), textValue("."+anyName))
	case expandsHome:
		return m.expandHome(first)
	case expandsVariables:
		return m.expandVariables(first)
	case homeFolder:
		return m.variable(textValue("HOME")).mapText(isPath, func(t Text) Text { return t })
	case workingFolder:
		return m.absolute(isPath, textValue(""))
	case tempFolder:
		return textValue(cmp.Or(Literally(m.proc.TempDir), "/tmp"))
	case makesTemp:
		return &value{kind: isFile, text: tempPath}
	case makesTempPair:
		return listOf(&value{kind: isFile, text: tempPath}, textValue(tempPath))
	case getsVariable:
		return m.variableOr(c)
	case setsVariable:
		m.setVariable(first.only(), c.arg(1))
	case loadsVariables:
		m.envLoaded = true
		return unknown([]Source{{Kind: FromEnvironment}})
	case splitsWords:
		return splitWords(first)
	case quotes:
		return first.mapText(isText, shellQuote)
	case decodes:
		return unknown(mergeFlows(c.flow(), []Source{{Kind: FromDecoding}}))
	case enumerates:
		return someOf(listOf(number(), first.element()))
	case mapsOver:
		return m.callEach(first, c.arg(1))
	case entries:
		return first.each(entriesOf)
	case makesURL:
		return makeURL(first, c.arg(1))
	case getsAttribute:
		return union(m.keyed(first, c.arg(1)), c.arg(2))
	case namespace:
		if first.kind != isNothing {
			return first
		}
		return &value{kind: isAPI}
	case connects:
		return m.connect(c)
	case makesRequest:
		request := m.object(nil)
		m.setField(request, "url", first)
		m.setField(request, "method", requestMethod(c))
		m.setField(request, "headers", c.option("headers"))
		m.setField(request, "payload", unknown(c.arg(1).flow))
		return request.carrying(c.flow())
	}
	return unknown(nil)
}

func (m *machine) joinAll(kind valueKind, joined *value, c *call, join func(dir, name Text) Text) *value {
	for _, part := range c.args {
		joined = combine(kind, joined, part, join)
		m.steps += len(joined.text)/256 + len(joined.items)
	}
	if c.rest != nil {
		joined = combine(kind, joined, unknown(c.rest.flow), join)
	}
	return joined
}

func (m *machine) absolute(kind valueKind, v *value) *value {
	result := nothing()
	for _, t := range m.paths(v) {
		result = union(result, &value{kind: kind, text: Text(strings.TrimSuffix(string(t), "/.")), flow: v.flow})
	}
	return result
}

func (m *machine) expandHome(v *value) *value {
	return combine(isPath, v, textValue(m.variable(textValue("HOME")).only()), func(t, home Text) Text {
		switch {
		case t == "~" || strings.HasPrefix(string(t), "~/"):
			return home + t[1:]
		case strings.HasPrefix(string(t), "~"):
			return Unknown
		}
		return t
	})
}

func (m *machine) expandVariables(v *value) *value {
	return v.each(func(v *value) *value {
		before, after, found := strings.Cut(string(v.only()), "$")
		if !found {
			return v
		}
		braced := strings.HasPrefix(after, "{")
		after = strings.TrimPrefix(after, "{")
		name, rest := after[:nameLength(after)], after[nameLength(after):]
		if braced {
			rest = strings.TrimPrefix(rest, "}")
		}
		if strings.Contains(name+rest, "$") {
			return unknown(mergeFlows(v.flow, []Source{{Kind: FromEnvironment}}))
		}
		return concat(concat(textValue(Text(before)), m.variable(textValue(Text(name)))), textValue(Text(rest)))
	})
}

// variableOr returns the environment variable that a call names, or the call's default.
func (m *machine) variableOr(c *call) *value {
	if len(c.args) == 0 && c.named == nil {
		return unknown([]Source{{Kind: FromEnvironment}})
	}
	if otherwise := c.arg(1); otherwise.kind != isNothing {
		return fallback(m.variable(c.arg(0)), otherwise)
	}
	return m.variable(c.arg(0))
}

// format fills in the fields of a "%s" or a "{}" format, as marker says.
func (m *machine) format(pattern *value, c *call, marker byte) *value {
	return pattern.each(func(pattern *value) *value {
		result, rest := textValue(""), string(pattern.only())
		for position := 0; m.spend(1 + len(result.text)/256); position++ {
			start := strings.IndexByte(rest, marker)
			if start < 0 || start+1 == len(rest) {
				break
			}
			result, rest = concat(result, textValue(Text(rest[:start]))), rest[start+1:]
			if rest[0] == marker {
				result, rest = concat(result, textValue(Text(rest[:1]))), rest[1:]
				position--
				continue
			}
			field, end := c.arg(position), strings.IndexAny(rest, "sdvqrif")
			if marker == '{' {
				end = strings.IndexByte(rest, '}')
				name, _, _ := strings.Cut(rest[:max(end, 0)], ":")
				if i, err := strconv.Atoi(name); err == nil && i >= 0 {
					field = c.arg(i)
				} else if name != "" {
					field = c.option(name)
				}
			}
			result, rest = concat(result, field), rest[end+1:]
		}
		return concat(result, textValue(Text(rest))).carrying(mergeFlows(pattern.flow, c.flow()))
	})
}

// splitWords splits a string at spaces, if no quoting complicates that.
func splitWords(v *value) *value {
	return v.each(func(v *value) *value {
		if strings.ContainsAny(string(v.only()), `"'\`) || v.only() == Unknown || len(v.only()) > maxText/maxChoices {
			return someOf(unknown(v.flow))
		}
		words := listOf()
		for word := range strings.FieldsSeq(string(v.only())) {
			words.push(textValue(Text(word)).carrying(v.flow), true)
		}
		return words
	})
}

func shellQuote(t Text) Text {
	if t.Known() {
		return "'" + Text(strings.ReplaceAll(string(t), "'", `'\''`)) + "'"
	}
	return t
}

func entriesOf(object *value) *value {
	if object.kind != isObject {
		return someOf(listOf(unknown(nil), unknown(object.flow)))
	}
	list := listOf()
	for _, name := range object.fields.names {
		list.push(listOf(textValue(Text(name)), object.field(name)), true)
	}
	return list
}

// makeURL resolves a reference against a URL or, as with import.meta.url, a file.
func makeURL(reference, against *value) *value {
	if against.kind == isNothing {
		return reference
	}
	return combine(isText, against, reference, func(against, reference Text) Text {
		switch {
		case strings.Contains(reference.Prefix(), "://") || reference.Prefix() == "" || strings.HasPrefix(string(reference), "//"):
			return reference
		case against.absolute():
			return resolvePath(parentPath(against), reference)
		}
		return joinPath(against, reference)
	})
}

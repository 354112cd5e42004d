package powershell

import (
	"strings"

	"github.com/autogate/autogate/internal/analyze/trace"
)

const (
	// plainTypes only compute: nothing that they do when they are made or called reaches a file, a process or the network.
	plainTypes = `string char byte int long int32 int64 uint32 uint64 double float decimal bool boolean switch array object psobject pscustomobject ordered
		hashtable math regex text.regularexpressions.regex text.regularexpressions.regexoptions convert bitconverter datetime datetimeoffset timespan
		guid uri version random xml stringcomparison stringsplitoptions text.encoding text.utf8encoding text.stringbuilder io.path
		io.searchoption collections.arraylist collections.generic.list collections.generic.hashset collections.generic.dictionary
		diagnostics.stopwatch globalization.cultureinfo net.securityprotocoltype net.webclient security.cryptography.sha256
		security.cryptography.sha1 security.cryptography.sha512 security.cryptography.md5 security.principal.windowsprincipal
		collections.generic.queue collections.generic.stack web.httputility net.webutility text.asciiencoding text.unicodeencoding`
	// plainMethods only compute, whatever has them.
	plainMethods = `trim trimstart trimend substring split contains containskey startswith endswith indexof lastindexof indexofany tolower toupper
		tolowerinvariant toupperinvariant padleft padright tochararray tostring equals compareto gettype getenumerator getstring getbytes getbytecount
		match matches ismatch toarray adddays addhours addminutes addseconds touniversaltime tolocaltime toshortdatestring tounixtimeseconds
		selectnodes selectsinglenode getattribute computehash normalize waitforexit dispose close readtoend readline
		addmonths addyears addmilliseconds subtract totitlecase isinrole peek createelement getelementsbytagname`
	// fillingMethods change only the object that has them.
	fillingMethods = "add addrange append appendline insert remove removeat removerange clear setattribute appendchild removechild " +
		"enqueue dequeue push pop"
	// fileCalls gives the cmdlet that each static method amounts to, with a parameter for each of its arguments.
	fileCalls = `io.file::readalltext Get-Content -LiteralPath
		io.file::readalllines Get-Content -LiteralPath
		io.file::readlines Get-Content -LiteralPath
		io.file::readallbytes Get-Content -LiteralPath
		io.file::writealltext Set-Content -LiteralPath -Value
		io.file::writealllines Set-Content -LiteralPath -Value
		io.file::writeallbytes Set-Content -LiteralPath -Value
		io.file::appendalltext Add-Content -LiteralPath -Value
		io.file::appendalllines Add-Content -LiteralPath -Value
		io.file::exists Test-Path -LiteralPath
		io.file::delete Remove-Item -LiteralPath
		io.file::copy Copy-Item -LiteralPath -Destination
		io.file::move Move-Item -LiteralPath -Destination
		io.directory::exists Test-Path -LiteralPath
		io.directory::getfiles Get-ChildItem -LiteralPath
		io.file::getlastwritetime Test-Path -LiteralPath
		io.directory::enumeratefiles Get-ChildItem -LiteralPath
		io.directory::enumeratedirectories Get-ChildItem -LiteralPath
		io.directory::getcurrentdirectory Get-Location
		io.directory::getdirectories Get-ChildItem -LiteralPath
		io.directory::createdirectory md -Path
		io.directory::delete Remove-Item -LiteralPath -Recurse
		io.directory::move Move-Item -LiteralPath -Destination
		io.file::openread Format-Hex -LiteralPath
		io.streamreader::new Format-Hex -LiteralPath
		io.compression.zipfile::openread Format-Hex -LiteralPath
		reflection.assemblyname::getassemblyname Get-FileHash -LiteralPath
		diagnostics.fileversioninfo::getversioninfo Get-FileHash -LiteralPath
		io.path::gettempfilename New-TemporaryFile
		console::writeline Write-Host -Object
		console::write Write-Host -Object
		management.automation.language.parser::parsefile Format-Hex -LiteralPath
		.downloadstring Invoke-WebRequest -Uri
		.downloadfile Invoke-WebRequest -Uri -OutFile`
)

// IsPlainType reports whether making an object of a .NET type has no effect.
func IsPlainType(name string) bool {
	name, _, _ = strings.Cut(plainType(name), "[")
	return listed(plainTypes, name)
}

// access reads a property or calls a method.
func (s *Session) access(n *node) value {
	object, spelled := s.eval(n.kids[0]), s.text(s.eval(n.kids[1]))
	name := strings.ToLower(spelled)
	switch {
	case n.text == "::" && n.kids[0].kind != typeName:
		return s.unfollowed(spelled, s.evalAll(n.kids[2:]))
	case n.text == "::" && n.kind == member:
		return s.derived("[" + n.kids[0].text + "]::" + spelled)
	case n.text == "::":
		return s.staticWithOutputs(n.kids[0].text, spelled, n.kids[2:])
	case n.kind == member:
		return s.property(object, name)
	}
	return s.method(object, spelled, s.evalAll(n.kids[2:]))
}

// staticWithOutputs is static for a call that may set the variables which it is given with [ref].
func (s *Session) staticWithOutputs(class, spelled string, given []*node) value {
	var args []value
	var outputs []string
	for _, arg := range given {
		if arg.kind == cast && arg.text == "ref" && arg.kids[0].kind == variable && listed("tryparse parsefile", strings.ToLower(spelled)) {
			outputs = append(outputs, arg.kids[0].text)
		} else {
			args = append(args, s.eval(arg))
		}
	}
	result := s.static(class, spelled, args)
	for _, name := range outputs {
		s.set(name, s.derived("$"+name, result))
	}
	return result
}

func (s *Session) unfollowed(name string, args []value) value {
	s.c.Unknown(name, "calls "+name+"(), whose effects the gate does not know")
	return s.derived("…", args...)
}

func (s *Session) method(object value, spelled string, args []value) value {
	first := append(args, value{})[0]
	h, _ := s.c.Sole(object.text)
	switch name := strings.ToLower(spelled); {
	case name == "kill":
		return s.run("Stop-Process", []argument{{name: "-Id"}, {value: object}}, nil)
	case strings.HasPrefix(h.Label, "[diagnostics.stopwatch]::"):
		return value{}
	case listed("foreach where", name) && first.sort == code:
		return s.part(object, s.withItem(object, func() value { return s.apply(first.block, nil, value{}) }))
	case listed("write writeline", name) && listed("[console]::error [console]::out", strings.ToLower(h.Label)):
		return s.static("console", name, []value{s.derived("…", args...)})
	case name == "save" && len(args) == 1 && object.sort == plain: // an XML document
		return s.static("io.file", "WriteAllText", []value{first, s.part(object)})
	case name == "getresponsestream":
		return value{sort: stream, text: s.derived("…", object).text}
	case name == "delete" && object.sort == file:
		return s.run("Remove-Item", []argument{{name: "-LiteralPath"}, {value: object}, {name: "-Recurse"}}, nil)
	case name == "replace" && object.vagueSort() != file && len(args) == 2: // a file's Replace moves it
		if removed, added := s.text(first), s.text(args[1]); !object.known() || !trace.Known(removed+added) || removed == "" {
			return s.replaced(object, removed, added)
		}
		return textValue(s.c.Substitute(object.text, first.text, args[1].text))
	case len(args) == 0 && (name == "tostring" && object.sort < list || name == "trim" && object.sort == plain):
		if name == "trim" {
			return textValue(strings.TrimSpace(object.text))
		}
		return textValue(object.text)
	case listed("contains containskey startswith endswith ismatch equals", name):
		s.derived("", args...)
		return s.someTruth()
	case listed(plainMethods, name):
		return s.part(object, args...)
	case listed(fillingMethods, name):
		s.alter(object, args...)
		return s.part(object, args...)
	}
	return s.asCmdlet("."+strings.ToLower(spelled), spelled, args)
}

func (s *Session) static(class, spelled string, args []value) value {
	texts := append(s.lines(value{sort: list, items: args}), "", "", "")
	switch name := class + "::" + strings.ToLower(spelled); {
	case name == "io.streamreader::new" && len(args) > 0 && args[0].sort == stream:
		return s.derived("…", args...)
	case name == "io.path::gettemppath":
		return textValue(Variable(s.c, "TEMP") + "/")
	case name == "io.path::combine":
		joined := ""
		for _, arg := range args {
			if part := s.text(arg); joined == "" || isRooted(part) || trace.KnownPrefix(part) == "" {
				joined = part
			} else {
				joined += "/" + part
			}
		}
		return textValue(joined)
	case listed("guid::newguid io.path::getrandomfilename", name):
		return s.someNumber() // like a number, it leads nowhere else
	case name == "environment::getenvironmentvariable":
		return s.get("env:" + texts[0])
	case name == "environment::setenvironmentvariable" && (len(args) == 2 || len(args) == 3 && strings.EqualFold(s.text(args[2]), "process")):
		s.set("env:"+s.text(args[0]), args[1])
		return value{}
	case name == "environment::setenvironmentvariable":
		return s.native("setx", []argument{{value: textValue(texts[0])}, {value: textValue(texts[1])}}, nil)
	case listed("string::isnullorempty string::isnullorwhitespace", name):
		return s.someTruth()
	case listed("environment::getfolderpath security.principal.windowsidentity::getcurrent", name), IsPlainType(class) && !strings.Contains(fileCalls, name+" "):
		if class == "array" && len(args) > 0 { // it sorts and reverses in place
			s.alter(args[len(args)-1], args...)
			s.alter(args[0], args...)
		}
		return textValue(s.c.Derived("["+class+"]::"+spelled+"(…)", texts...))
	default:
		return s.asCmdlet(name, "["+class+"]::"+spelled, args)
	}
}

// asCmdlet judges a call as the cmdlet that does the same. .NET takes relative paths from where the process began.
func (s *Session) asCmdlet(name, spelled string, args []value) value {
	for line := range strings.Lines(fileCalls) {
		words := strings.Fields(line)
		if words[0] != name {
			continue
		}
		var given []argument
		for i, parameter := range words[2:min(len(words), 2+len(args))] {
			given = append(given, argument{name: parameter, value: args[i], joined: true})
		}
		places := s.places
		defer func() { s.places = places }()
		s.places = []string{s.start}
		return s.run(words[1], given, nil)
	}
	return s.unfollowed(spelled, args)
}

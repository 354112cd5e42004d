package code

// action is what a function does with its arguments.
type action uint8

const (
	// Properties, which need no call.
	environment   action = iota + 1
	arguments            // with the script's name first
	nodeArguments        // with the interpreter and the script first
	ownArguments
	interpreter
	thisFile
	thisFolder
	separator
	nullDevice
	ownProcess

	// Functions that only compute.
	inert // uses its arguments without calling them or passing them on
	identity
	toText
	toPath
	toList
	toCollection // the same elements in some order
	toNumber
	toNumbers
	toObject
	joins      // path parts, where a later absolute part is appended
	resolves   // path parts, where a later absolute part starts afresh
	absolutize // resolves, from the working folder
	parent
	base
	splitsExtension
	expandsHome
	expandsVariables
	homeFolder
	workingFolder
	tempFolder
	makesTemp
	makesTempPair // a descriptor and a path
	getsVariable
	setsVariable
	loadsVariables
	splitsWords
	quotes
	decodes
	enumerates
	mapsOver
	entries
	makesURL
	getsAttribute
	namespace
	connects // returns a handle on the place that its arguments name
	makesRequest
	makesRequire
	getsOwnProcess
	dumps // writes its first argument to the open file that is its second

	// Functions that act.
	prints
	imports
	includes
	includesSecond
	evaluates
	unpickles
	native
	changesFolder
	visitsFolder // and may come back at the end of a block
	runsShell
	runsCommand // a list, or a string that is a command line if the options say so
	runsProgram // a program, then a list of arguments
	runsWords   // the words of a command
	runsVector  // a program, then the whole argument vector
	runsScript
	runsManagement // a Django command
	opens
	opensFlags
	reads
	lists
	listsPaths
	walks
	globs
	writes
	appends
	editsLines // reads, and rewrites in place if the options say so
	archives
	unpacks
	makesFolder
	deletes
	deletesTree
	deletesGlob
	prunes
	moves
	copies
	copiesTree
	links
	changesMode
	requests       // the function's name is the method, or the options give it
	requestsMethod // the method comes before the URL
	downloads
	dials
	listens
	kills
)

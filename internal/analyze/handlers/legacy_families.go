package handlers

// families lists every table, the most used first.
var families [][]Program

// toolFamilies are the tables of development tools, whose unlisted options are weighed as leftovers.
var toolFamilies [][]Program

// Set here because the tables' handlers look programs up, which Go counts as an initialisation cycle.
func init() {
	families = [][]Program{}
	toolFamilies = [][]Program{}
}

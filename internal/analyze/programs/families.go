package programs

// families lists every table, the most used first.
func families() [][]Program {
	return [][]Program{
		textPrograms,
		gitPrograms,
		filePrograms,
		wrapperPrograms,
	}
}
